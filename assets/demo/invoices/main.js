// Writes a month's invoices for a shop, from made-up orders. It is slower than it should be.
'use strict';
const zlib = require('node:zlib');
const { makeOrdersCsv, parseOrders } = require('./orders.js');
const { renderInvoice } = require('./invoice.js');

/**
 * @param {import('./orders.js').Order[]} orders
 * @returns {Map<number, import('./orders.js').Order[]>}
 */
function groupByCustomer(orders) {
  const groups = new Map();
  for (const order of orders) {
    if (!groups.has(order.customer)) groups.set(order.customer, []);
    groups.get(order.customer).push(order);
  }
  return groups;
}

/**
 * @param {string[]} invoices
 * @returns {number} The size of the archive in bytes.
 */
function archive(invoices) {
  return zlib.gzipSync(invoices.join('\f')).length;
}

/**
 * @param {number} day
 * @returns {number} The size of the day's archive in bytes.
 */
function invoiceDay(day) {
  const orders = parseOrders(makeOrdersCsv(day, 12000));
  const invoices = [];
  for (const [customer, own] of groupByCustomer(orders)) invoices.push(renderInvoice(customer, own));
  return archive(invoices);
}

let bytes = 0;
for (let day = 1; day <= 30; day++) bytes += invoiceDay(day);
console.log(`wrote ${bytes} bytes of invoices`);
