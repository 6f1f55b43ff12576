// Colours source code.
'use strict';

const { escapeHtml } = require('./escape');

/** @typedef {{kind: string, text: string}} Token */

const RULES = Object.entries({
  comment: /\/\/.*/y,
  string: /"[^"]*"/y,
  keyword: /(?:if|return|const)\b/y,
  number: /\d+/y,
  name: /\w+/y,
  plain: /[^\w"/]+|./y,
});

/** @param {string} line @param {number} position @returns {Token} */
function matchRule(line, position) {
  for (const [kind, pattern] of RULES) {
    pattern.lastIndex = position;
    const match = pattern.exec(line);
    if (match) return { kind, text: match[0] };
  }
  throw new Error(`no rule matches ${line.slice(position)}`);
}

/** @param {string} line @returns {Token[]} */
function tokenizeLine(line) {
  const tokens = [];
  for (let position = 0; position < line.length; position += tokens.at(-1).text.length) {
    tokens.push(matchRule(line, position));
  }
  return tokens;
}

/** @param {Token} token @returns {string} */
function paintToken({ kind, text }) {
  return kind === 'plain' ? escapeHtml(text) : `<i class="${kind}">${escapeHtml(text)}</i>`;
}

/** @param {string} line @returns {string} */
function highlightLine(line) {
  return tokenizeLine(line).map(paintToken).join('');
}

/** @param {string} code @returns {string} */
function highlightCode(code) {
  return code.split('\n').map(highlightLine).join('\n');
}

module.exports = { highlightCode };
