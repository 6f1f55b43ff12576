'use strict';

const SUFFIXES = ['ation', 'ing', 'ed', 'ly', 's'];

/** @param {string} word @returns {string} */
function normalizeWord(word) {
  return word.normalize('NFKD').toLowerCase().replace(/[^a-z]/g, '');
}

/** @param {string} word @returns {string} */
function stemWord(word) {
  const plain = normalizeWord(word);
  const suffix = SUFFIXES.find((ending) => plain.endsWith(ending));
  return suffix ? plain.slice(0, -suffix.length) : plain;
}

/** @param {string} first @param {string} second @returns {number} */
function editDistance(first, second) {
  let above = [...Array(second.length + 1).keys()];
  for (let i = 1; i <= first.length; i++) {
    const row = [i];
    for (let j = 1; j <= second.length; j++) {
      row.push(Math.min(above[j] + 1, row[j - 1] + 1, above[j - 1] + Number(first[i - 1] !== second[j - 1])));
    }
    above = row;
  }
  return above[second.length];
}

module.exports = { stemWord, editDistance };
