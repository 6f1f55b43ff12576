// node repeat-cpuprofile.js IN OUT COPIES
//
// Writes a .cpuprofile that runs COPIES times as long through the same stacks, for benchmarks.
'use strict';
const fs = require('node:fs');

const [input, output, copiesText] = process.argv.slice(2);
/** @type {{startTime: number, endTime: number, samples: number[], timeDeltas: number[]}} */
const profile = JSON.parse(fs.readFileSync(input, 'utf8'));
const copies = Number(copiesText);
profile.endTime = profile.startTime + (profile.endTime - profile.startTime) * copies;
profile.samples = Array(copies).fill(profile.samples).flat();
profile.timeDeltas = Array(copies).fill(profile.timeDeltas).flat();
fs.writeFileSync(output, JSON.stringify(profile));
