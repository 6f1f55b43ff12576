// A small static site builder, which exists to be profiled. It invents its sources and writes nothing.
'use strict';

const zlib = require('node:zlib');
const { generateSources } = require('./content');
const { parseMarkdown } = require('./markdown');
const { renderDocument } = require('./html');
const { compileTemplate } = require('./template');
const { buildSearchIndex, findRelatedPages, suggestSpellings } = require('./search');

/** @typedef {{title: string, source: string, tree: import('./markdown').Node}} Page */

const LAYOUT = `<html><head><title>{{title}}</title></head><body>
  <nav>{{#sections}} <h2>{{name}}</h2> <ul>{{#links}} <li><a href="{{url}}">{{title}}</a></li> {{/links}}</ul>
  {{/sections}}</nav> <main>{{&body}}</main> <aside>{{#related}} <a>{{title}}</a> {{/related}}</aside></body></html>`;

/** @param {number} count @returns {Page[]} */
function loadPages(count) {
  return generateSources(count).map(function loadPage({ title, source }) {
    return { title, source, tree: parseMarkdown(source) };
  });
}

/** @param {Page[]} pages @returns {object[]} */
function buildNavigation(pages) {
  const links = pages.map(({ title }) => ({ title, url: `/${encodeURIComponent(title)}` }));
  return [0, 1, 2, 3].map((part) => ({ name: `Part ${part}`, links: links.slice(part * 40, part * 40 + 40) }));
}

/** @param {Page[]} pages @param {Page[][]} related @returns {string[]} */
function renderPages(pages, related) {
  const applyLayout = compileTemplate(LAYOUT);
  const sections = buildNavigation(pages);
  return pages.map(function renderPage(page, index) {
    return applyLayout({ title: page.title, body: renderDocument(page.tree), sections, related: related[index] });
  });
}

/** @param {string} html @returns {string} */
function minifyHtml(html) {
  return html.replace(/>\s+</g, '> <');
}

/** @param {string[]} documents @returns {Buffer[]} */
function packSite(documents) {
  return documents.map(function packPage(html) {
    return zlib.gzipSync(minifyHtml(html), { level: 1 });
  });
}

/** @returns {string} */
function buildSite() {
  const pages = loadPages(700);
  const index = buildSearchIndex(pages);
  const related = findRelatedPages(pages, index);
  const files = packSite(renderPages(pages, related));
  return `${files.length} pages, ${suggestSpellings(index).length} spelling suggestions`;
}

console.log(buildSite());
