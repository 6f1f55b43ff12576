// Templates with {{escaped}}, {{&raw}} and {{#list}}...{{/list}}.
'use strict';

const { escapeHtml } = require('./escape');

/** @typedef {(scope: object) => string} Part */

/** @param {Part[]} parts @param {object} scope @returns {string} */
function expandParts(parts, scope) {
  let html = '';
  for (const part of parts) html += part(scope);
  return html;
}

/** @param {string} name @param {Part[]} body @returns {Part} */
function compileLoop(name, body) {
  return function expandLoop(scope) {
    return scope[name].map((item) => expandParts(body, { ...scope, ...item })).join('');
  };
}

/** @param {string} tag @returns {Part} */
function compileVariable(tag) {
  return function expandVariable(scope) {
    return tag[0] === '&' ? scope[tag.slice(1)] : escapeHtml(scope[tag]);
  };
}

/** @param {string[]} pieces Text and tags in turn. @returns {Part[]} */
function compileParts(pieces) {
  const parts = [];
  for (;;) {
    const [text, tag] = pieces.splice(0, 2);
    parts.push(() => text);
    if (!tag || tag[0] === '/') return parts;
    parts.push(tag[0] === '#' ? compileLoop(tag.slice(1), compileParts(pieces)) : compileVariable(tag));
  }
}

/** @param {string} source @returns {Part} */
function compileTemplate(source) {
  const parts = compileParts(source.split(/{{(.*?)}}/));
  return function applyLayout(scope) {
    return expandParts(parts, scope);
  };
}

module.exports = { compileTemplate };
