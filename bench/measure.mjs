import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

export function median(values) {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];
}

export function elapsed(work) {
  const start = performance.now();
  work();
  return performance.now() - start;
}

/** The median milliseconds of each job. They take turns, so a busy machine slows them all alike. */
export function race(jobs, rounds = 21) {
  const runners = Object.entries(jobs).map(([name, job]) => {
    const batch = (count) =>
      elapsed(() => {
        for (let run = 0; run < count; run++) job();
      }) / count;
    let count = 1;
    while (batch(count) * count < 20) count *= 2;
    return { name, samples: [], sample: () => batch(count) };
  });
  for (let round = 0; round < rounds; round++)
    for (const it of runners) it.samples.push(it.sample());
  return Object.fromEntries(runners.map(({ name, samples }) => [name, median(samples)]));
}

export function time(milliseconds) {
  return milliseconds < 1
    ? `${(milliseconds * 1000).toPrecision(3)} µs`
    : `${Number(milliseconds.toPrecision(3))} ms`;
}

export const goal = (text, isMet) => `${text}: ${isMet ? 'met' : 'MISSED'}`;

export function printTable(title, header, rows) {
  const line = (cells) => `| ${cells.join(' | ')} |`;
  console.log(
    [`\n## ${title}\n`, line(header), line(header.map(() => '---')), ...rows.map(line)].join('\n'),
  );
}

export async function elapsedAsync(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** In megabytes, after a collection. */
export function heapInUse() {
  globalThis.gc();
  return process.memoryUsage().heapUsed / 1e6;
}

export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'toolmend-bench-'));
  process.on('exit', () => rmSync(folder, { recursive: true, force: true }));
  return folder;
}
