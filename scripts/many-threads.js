// Writes `perf script` text of a made-up server with 1,000 threads: one busy, six middling, a pool of 900 and
// 93 that barely run. Every run writes the same bytes.
//
//   node scripts/many-threads.js > threads.perf
'use strict';

let seed = 1;
function random() {
  seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0;
  return seed / 2 ** 32;
}

// One entry for each sample.
const samples = [];
let nextId = 1000;
for (const [type, threads, samplesEach] of [['render', 1, 24000], ['codec', 6, 4800], ['http', 900, 50], ['timer', 93, 10]]) {
  for (let number = 0; number < threads; number++, nextId++) {
    for (let i = 0; i < samplesEach; i++) samples.push({ type, number, id: nextId, time: 100 + 30 * random() });
  }
}
samples.sort((a, b) => a.time - b.time);

const lines = [];
for (const { type, number, id, time } of samples) {
  const stack = ['start_thread', `${type}_loop`];
  for (let depth = 1, end = 3 + 6 * random(); depth < end; depth++) {
    stack.push(`${type}_step${depth}_${Math.floor(-Math.log(1 - random()))}`);
  }
  lines.push(`${type}-${number} 1000/${id} ${time.toFixed(6)}: 1000000 cpu-clock:`);
  lines.push(...stack.reverse().map((name) => `\t1000 ${name} (/srv/server)`), '');
}
process.stdout.write(lines.join('\n') + '\n');
