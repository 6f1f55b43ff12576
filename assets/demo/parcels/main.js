// A parcel service under made-up load: it warms up, answers tracking queries, and then also plans routes.
// Now and then every request has to wait, and longer as the run goes on.
'use strict';
const { loadDepots, buildIndex } = require('./depots.js');
const { trackParcel } = require('./tracking.js');
const { planRoute } = require('./routes.js');
const { recordLatency, reportMetrics } = require('./metrics.js');

const TICK_MS = 10;
const ROUTES_FROM_MS = 13000;
const END_MS = 23500;

/** @returns {import('./depots.js').Index} */
function warmUp() {
  let index = buildIndex(loadDepots(0));
  for (let shard = 1; performance.now() < 2400; shard++) index = buildIndex(loadDepots(shard));
  return index;
}

/**
 * @param {import('./depots.js').Index} index
 * @param {number} tick
 */
function serveRequests(index, tick) {
  for (let i = 0; i < 150; i++) {
    const start = performance.now();
    trackParcel(index, tick * 150 + i);
    recordLatency(performance.now() - start);
  }
  if (performance.now() >= ROUTES_FROM_MS) planRoute(index, tick);
}

const index = warmUp();
let tick = 0;
const requests = setInterval(() => serveRequests(index, tick++), TICK_MS);
const reports = setInterval(reportMetrics, 1150);
setTimeout(() => {
  clearInterval(requests);
  clearInterval(reports);
}, END_MS - performance.now());
