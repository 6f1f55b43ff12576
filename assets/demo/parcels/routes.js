'use strict';

/** @typedef {import('./depots.js').Depot} Depot */

/**
 * @param {Depot} from
 * @param {Depot[]} stops
 * @returns {number} An index of the stops.
 */
function nearestStop(from, stops) {
  const distances = stops.map((stop) => Math.hypot(stop.x - from.x, stop.y - from.y));
  return distances.indexOf(Math.min(...distances));
}

/**
 * @param {import('./depots.js').Index} index
 * @param {number} van
 * @returns {Depot[]}
 */
function planRoute(index, van) {
  const first = (van * 97) % 19000;
  const stops = index.depots.slice(first, first + 330);
  const route = stops.splice(0, 1);
  while (stops.length > 0) route.push(...stops.splice(nearestStop(route.at(-1), stops), 1));
  return route;
}

module.exports = { planRoute };
