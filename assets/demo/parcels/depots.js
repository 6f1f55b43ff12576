'use strict';

/** @typedef {{code: string, x: number, y: number}} Depot */
/** @typedef {{depots: Depot[], byCode: Map<string, Depot>}} Index */

/**
 * @param {number} shard
 * @returns {string} Made-up depots, one a line.
 */
function readShard(shard) {
  const lines = [];
  for (let i = 0; i < 20000; i++) {
    lines.push(`D${i.toString(36).toUpperCase()},${(i * 7919 + shard) % 1009},${(i * 104729) % 997}`);
  }
  return lines.join('\n');
}

/**
 * @param {string} line
 * @returns {Depot}
 */
function parseDepot(line) {
  const [code, x, y] = line.split(',');
  return { code, x: Number(x), y: Number(y) };
}

/**
 * @param {number} shard
 * @returns {Depot[]}
 */
function loadDepots(shard) {
  return readShard(shard).split('\n').map(parseDepot);
}

/**
 * @param {Depot[]} depots
 * @returns {Index}
 */
function buildIndex(depots) {
  depots.sort((a, b) => a.code.localeCompare(b.code));
  return { depots, byCode: new Map(depots.map((depot) => [depot.code, depot])) };
}

module.exports = { loadDepots, buildIndex };
