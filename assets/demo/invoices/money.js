'use strict';

/**
 * @param {number} cents
 * @returns {string}
 */
function formatCents(cents) {
  return (cents / 100).toFixed(2);
}

/**
 * @param {number} cents
 * @returns {string}
 */
function formatTotal(cents) {
  const options = { style: 'currency', currency: 'EUR' };
  const euros = new Intl.NumberFormat('en-IE', options);
  return euros.format(cents / 100);
}

module.exports = { formatCents, formatTotal };
