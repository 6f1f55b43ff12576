'use strict';

/** @typedef {{customer: number, product: string, count: number, cents: number}} Order */

const PRODUCTS = ['kettle', 'lamp', 'desk', 'chair', 'shelf', 'rug', 'mug', 'clock'];

/**
 * @param {number} seed
 * @param {number} count
 * @returns {string}
 */
function makeOrdersCsv(seed, count) {
  const lines = [];
  for (let i = 0, state = seed; i < count; i++) {
    state = (Math.imul(state, 1103515245) + 12345) >>> 1;
    lines.push(`${(state >>> 8) % 1500},${PRODUCTS[(state >>> 5) % 8]},${1 + (state % 3)},${(state >>> 12) % 20000}`);
  }
  return lines.join('\n');
}

/**
 * @param {string} line
 * @returns {Order}
 */
function parseOrder(line) {
  const [customer, product, count, cents] = line.split(',');
  return { customer: Number(customer), product, count: Number(count), cents: Number(cents) };
}

/**
 * @param {string} csv
 * @returns {Order[]}
 */
function parseOrders(csv) {
  return csv.split('\n').map(parseOrder);
}

module.exports = { makeOrdersCsv, parseOrders };
