// Markdown text to a tree.
'use strict';

/** @typedef {{type: string, text?: string, children?: Node[]}} Node */
/** @typedef {{lines: string[], position: number}} Cursor */

const SPANS = { '*': ['strong', '*'], _: ['em', '_'], '[': ['a', ']'] };

/** @param {string} text @returns {string[]} */
function tokenizeInline(text) {
  return text.match(/[*_[\]]|[^*_[\]\s]+|\s+/g) ?? [];
}

/** @param {string[]} tokens @param {string} closer @returns {Node[]} */
function parseSpans(tokens, closer) {
  const nodes = [];
  for (let token = tokens.shift(); token && token !== closer; token = tokens.shift()) {
    const span = Object.hasOwn(SPANS, token) && SPANS[token];
    nodes.push(span ? { type: span[0], children: parseSpans(tokens, span[1]) } : { type: 'text', text: token });
  }
  return nodes;
}

/** @param {string} text @returns {Node[]} */
function parseInline(text) {
  return parseSpans(tokenizeInline(text), '');
}

/** @param {Cursor} cursor @param {RegExp} pattern @returns {string[]} */
function takeLines(cursor, pattern) {
  const start = cursor.position++;
  while (cursor.position < cursor.lines.length && pattern.test(cursor.lines[cursor.position])) cursor.position++;
  return cursor.lines.slice(start, cursor.position);
}

/** @param {Cursor} cursor @returns {Node} */
function parseFence(cursor) {
  const text = takeLines(cursor, /^(?!~~~)/).slice(1).join('\n');
  cursor.position++;
  return { type: 'code', text };
}

/** @param {Cursor} cursor @returns {Node} */
function parseQuote(cursor) {
  return { type: 'blockquote', children: parseBlocks(takeLines(cursor, /^> /).map((line) => line.slice(2))) };
}

/** @param {Cursor} cursor @returns {Node} */
function parseListItem(cursor) {
  return { type: 'li', children: parseBlocks(takeLines(cursor, /^ {2}/).map((line) => line.slice(2))) };
}

/** @param {Cursor} cursor @returns {Node} */
function parseParagraph(cursor) {
  const text = takeLines(cursor, /\S/).join(' ');
  return { type: text.startsWith('# ') ? 'h1' : 'p', children: parseInline(text.replace(/^# /, '')) };
}

/** @param {string[]} lines @returns {Node[]} */
function parseBlocks(lines) {
  const parsers = { '~': parseFence, '>': parseQuote, '-': parseListItem };
  const cursor = { lines, position: 0 };
  const blocks = [];
  while (cursor.position < lines.length) {
    const line = lines[cursor.position];
    if (line.trim() === '') cursor.position++;
    else blocks.push((parsers[line[0]] ?? parseParagraph)(cursor));
  }
  return blocks;
}

/** @param {string} source @returns {Node} */
function parseMarkdown(source) {
  return { type: 'article', children: parseBlocks(source.split('\n')) };
}

module.exports = { parseMarkdown };
