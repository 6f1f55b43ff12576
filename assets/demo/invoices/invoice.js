'use strict';
const { formatCents, formatTotal } = require('./money.js');

/**
 * @param {import('./orders.js').Order} order
 * @returns {string}
 */
function renderLine(order) {
  return `${order.product.padEnd(12)}${String(order.count).padStart(4)}${formatCents(order.count * order.cents).padStart(12)}`;
}

/**
 * @param {import('./orders.js').Order[]} orders
 * @returns {string}
 */
function renderLines(orders) {
  const sorted = [...orders].sort((a, b) => a.product.localeCompare(b.product));
  return sorted.map(renderLine).join('\n');
}

/**
 * @param {import('./orders.js').Order[]} orders
 * @returns {string}
 */
function renderFooter(orders) {
  const cents = orders.reduce((sum, order) => sum + order.count * order.cents, 0);
  return `To pay: ${formatTotal(cents)}`;
}

/**
 * @param {number} customer
 * @param {import('./orders.js').Order[]} orders
 * @returns {string}
 */
function renderInvoice(customer, orders) {
  return [`Invoice for customer ${customer}`, renderLines(orders), renderFooter(orders)].join('\n\n');
}

module.exports = { renderInvoice };
