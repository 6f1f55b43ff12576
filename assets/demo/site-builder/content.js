// Invents Markdown pages, the same ones on every run.
'use strict';

const SYLLABLES = ['ra', 'to', 'mi', 'ken', 'lo', 'va', 'sur', 'ne', 'pol', 'di', 'ga', 'fen', 'ti', 'mor'];
const ENDINGS = ['', '', '', 's', 'ing', 'ed', 'ation', 'ly'];
let seed = 1;

/** @param {number} limit @returns {number} */
function randomBelow(limit) {
  seed = (Math.imul(seed, 1664525) + 1013904223) | 0;
  return (seed >>> 8) % limit;
}

/** @param {number} count @param {() => string} make @param {string} separator @returns {string} */
function repeat(count, make, separator) {
  const parts = [];
  while (parts.length < count) parts.push(make());
  return parts.join(separator);
}

/** @returns {string} */
function makeWord() {
  let word = '';
  for (let left = 2 + randomBelow(2); left > 0; left--) word += SYLLABLES[randomBelow(SYLLABLES.length)];
  return word + ENDINGS[randomBelow(ENDINGS.length)];
}

/** @returns {string} */
function makeSentence() {
  const words = repeat(3 + randomBelow(6), makeWord, ' ');
  return `${words} *${makeWord()} [${makeWord()} _${makeWord()}_] & ${makeWord()}* ${makeWord()}.`;
}

/** @returns {string} */
function makeStatement() {
  return `if (${makeWord()} < ${randomBelow(99)}) { return ${makeWord()}("${makeWord()}", [1, 2]); } // ${makeWord()}`;
}

/** @param {number} depth @returns {string} */
function makeBlock(depth) {
  const kind = randomBelow(depth < 3 ? 7 : 4);
  if (kind < 2) return repeat(2, makeSentence, '\n');
  if (kind < 4) return `~~~\n${repeat(5, makeStatement, '\n')}\n~~~`;
  const inner = repeat(2, () => makeBlock(depth + 1), '\n\n');
  return kind === 4 ? inner.replace(/^/gm, '> ') : `- ${inner.replaceAll('\n', '\n  ')}`;
}

/** @param {number} count @returns {{title: string, source: string}[]} */
function generateSources(count) {
  return Array.from({ length: count }, function makePage() {
    const title = repeat(3, makeWord, ' ');
    return { title, source: `# ${title}\n\n${repeat(9, () => makeBlock(0), '\n\n')}` };
  });
}

module.exports = { generateSources };
