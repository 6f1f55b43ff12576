// node scale-cpuprofile.js IN OUT COPIES
//
// Writes a .cpuprofile with COPIES times the nodes and samples, for benchmarks. Each copy of the tree hangs
// under a frame of its own, so that no stacks merge.
'use strict';
const fs = require('node:fs');

/** @typedef {{id: number, callFrame: {functionName: string}, children?: number[]}} ProfileNode */

const [input, output, copiesText] = process.argv.slice(2);
/** @type {{nodes: ProfileNode[], startTime: number, endTime: number, samples: number[], timeDeltas: number[]}} */
const profile = JSON.parse(fs.readFileSync(input, 'utf8'));
const file = fs.openSync(output, 'w');
const stride = profile.nodes.length;
const offsets = Array.from({ length: Number(copiesText) }, (_, copy) => 1 + copy * stride);

/**
 * @param {string} opening
 * @param {(offset: number) => unknown[]} itemsOfCopy
 * @returns {void}
 */
function writeList(opening, itemsOfCopy) {
  offsets.forEach((offset, copy) => {
    fs.writeSync(file, (copy ? ',' : opening) + JSON.stringify(itemsOfCopy(offset)).slice(1, -1));
  });
}

const root = profile.nodes[0];
const newRoot = { ...root, id: 1, children: offsets.map((offset) => root.id + offset) };
writeList(`{"nodes":[${JSON.stringify(newRoot)},`, (offset) =>
  profile.nodes.map((node) => ({
    ...node,
    id: node.id + offset,
    callFrame: node === root ? { ...root.callFrame, functionName: `copy ${offset}` } : node.callFrame,
    children: node.children?.map((id) => id + offset),
  })));
const endTime = profile.startTime + (profile.endTime - profile.startTime) * offsets.length;
writeList(`],"startTime":${profile.startTime},"endTime":${endTime},"samples":[`, (offset) =>
  profile.samples.map((id) => id + offset));
writeList('],"timeDeltas":[', () => profile.timeDeltas);
fs.writeSync(file, ']}');
