'use strict';

/** @type {number[]} */
const latencies = [];

/** @param {number} milliseconds */
function recordLatency(milliseconds) {
  latencies.push(milliseconds);
}

/**
 * @param {number} share
 * @returns {number}
 */
function percentile(share) {
  const sorted = [...latencies].sort((a, b) => a - b);
  return sorted[Math.floor(share * (sorted.length - 1))];
}

// The fault: the list is never emptied, so each report sorts every request since the start, twice.
function reportMetrics() {
  return { median: percentile(0.5), slowest: percentile(0.99) };
}

module.exports = { recordLatency, reportMetrics };
