'use strict';

/**
 * @param {import('./depots.js').Index} index
 * @param {number} parcel
 * @returns {import('./depots.js').Depot[]}
 */
function findScans(index, parcel) {
  const scans = [];
  for (let hop = 1; hop <= 12; hop++) {
    scans.push(index.byCode.get(`D${((parcel * hop * 31) % 20000).toString(36).toUpperCase()}`));
  }
  return scans;
}

/**
 * @param {number} parcel
 * @param {import('./depots.js').Depot[]} scans
 * @returns {string}
 */
function writeReply(parcel, scans) {
  return JSON.stringify({ parcel, scans });
}

/**
 * @param {import('./depots.js').Index} index
 * @param {number} parcel
 * @returns {string}
 */
function trackParcel(index, parcel) {
  return writeReply(parcel, findScans(index, parcel));
}

module.exports = { trackParcel };
