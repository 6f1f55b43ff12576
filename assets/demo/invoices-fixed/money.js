'use strict';

/**
 * @param {number} cents
 * @returns {string}
 */
function formatCents(cents) {
  return (cents / 100).toFixed(2);
}

/** @type {Intl.NumberFormat | undefined} */
let euros;

/** @returns {Intl.NumberFormat} */
function euroFormat() {
  euros ??= new Intl.NumberFormat('en-IE', { style: 'currency', currency: 'EUR' });
  return euros;
}

/**
 * @param {number} cents
 * @returns {string}
 */
function formatTotal(cents) {
  return euroFormat().format(cents / 100);
}

module.exports = { formatCents, formatTotal };
