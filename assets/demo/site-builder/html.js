// A Markdown tree to HTML.
'use strict';

const { escapeHtml } = require('./escape');
const { highlightCode } = require('./highlight');

/** @typedef {import('./markdown').Node} Node */

/** @param {Node} node @returns {string} */
function renderInline(node) {
  if (node.type === 'text') return escapeHtml(node.text);
  return `<${node.type}>${node.children.map(renderInline).join('')}</${node.type}>`;
}

/** @param {Node} node @returns {string} */
function renderCodeBlock(node) {
  return `<pre>${highlightCode(node.text)}</pre>`;
}

/** @param {Node} node @returns {string} */
function renderContainer(node) {
  return `<${node.type}>\n  ${node.children.map(renderBlock).join('\n  ')}\n</${node.type}>`;
}

/** @param {Node} node @returns {string} */
function renderBlock(node) {
  if (node.type === 'code') return renderCodeBlock(node);
  return node.type === 'p' || node.type === 'h1' ? renderInline(node) : renderContainer(node);
}

/** @param {Node} tree @returns {string} */
function renderDocument(tree) {
  return renderContainer(tree);
}

module.exports = { renderDocument };
