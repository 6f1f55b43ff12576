// The site's search index, and what is derived from it.
'use strict';

const { stemWord, editDistance } = require('./words');

/** @typedef {import('./markdown').Node} Node */
/** @typedef {Map<string, number>} Counts */
/** @typedef {{pages: Counts[], postings: Map<string, number[]>}} Index */

/** @param {string} word @param {Counts} counts @returns {void} */
function countTerm(word, counts) {
  const term = stemWord(word);
  if (term) counts.set(term, (counts.get(term) ?? 0) + 1);
}

/** @param {Node} node @param {Counts} counts @returns {Counts} */
function collectTerms(node, counts) {
  if (node.type === 'text') countTerm(node.text, counts);
  for (const child of node.children ?? []) collectTerms(child, counts);
  return counts;
}

/** @param {Counts[]} pages @returns {Map<string, number[]>} */
function invertIndex(pages) {
  const postings = new Map();
  for (const [page, counts] of pages.entries()) {
    for (const term of counts.keys()) {
      if (!postings.has(term)) postings.set(term, []);
      postings.get(term).push(page);
    }
  }
  return postings;
}

/** @param {{tree: Node}[]} pages @returns {Index} */
function buildSearchIndex(pages) {
  const counts = pages.map(function indexPage({ tree }) {
    return collectTerms(tree, new Map());
  });
  return { pages: counts, postings: invertIndex(counts) };
}

/** @param {Counts} counts @param {Index} index @returns {Float64Array} */
function scoreSimilarity(counts, index) {
  const scores = new Float64Array(index.pages.length);
  for (const [term, count] of counts) {
    const pages = index.postings.get(term);
    for (const page of pages) scores[page] += count / pages.length;
  }
  return scores;
}

/** @param {Float64Array} scores @returns {number[]} */
function rankPages(scores) {
  return [...scores.keys()].sort(function byScore(first, second) {
    return scores[second] - scores[first];
  });
}

/** @template Page @param {Page[]} pages @param {Index} index @returns {Page[][]} */
function findRelatedPages(pages, index) {
  return index.pages.map(function relatedTo(counts) {
    return rankPages(scoreSimilarity(counts, index)).slice(1, 6).map((page) => pages[page]);
  });
}

/** @param {string} word @param {string[]} terms @returns {string[]} */
function findNearTerms(word, terms) {
  return terms.filter((term) => editDistance(word, term) === 1);
}

/** @param {Index} index @returns {string[]} */
function suggestSpellings(index) {
  const terms = [...index.postings.keys()];
  return terms.slice(-50).flatMap((word) => findNearTerms(word, terms));
}

module.exports = { buildSearchIndex, findRelatedPages, suggestSpellings };
