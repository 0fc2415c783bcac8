import { checkToolCall } from '../../dist/index.mjs';
import { tool } from '../contenders.mjs';
import { elapsed, goal, median, printTable, time } from '../measure.mjs';

const flat = (text) => Buffer.from(text).toString();
const fill = (unit, size) => unit.repeat(size / unit.length);
const withContent = (text) => `{"path":"a","content":"${text}"}`;
const withLines = (text) => `{"path":"a","content":"","lines":[${text}1]}`;

function measure(raw) {
  const runs = Array.from({ length: 5 }, () => {
    globalThis.gc();
    return elapsed(() => checkToolCall(tool, raw));
  });
  return { taken: median(runs), outcome: checkToolCall(tool, raw).outcome };
}

const GROWING = {
  'unescaped quotes': (size) => withContent(fill('say "hi" now ', size)),
  'nothing but quotes': (size) => withContent(fill('"', size)),
  'invalid escapes': (size) => withContent(fill('match \\d+ or ', size)),
  'extra braces': (size) => withContent('') + fill('}', size),
  'repeated empty objects': (size) => fill('{}'.padEnd(16), size) + withContent(''),
  'repairable items': (size) => withLines(fill('"123456789012",', size)),
  'items beyond repair': (size) => withLines(fill('"seventy",', size)),
};
printTable(
  'Ten times the size, within a 512 MB heap',
  ['Work', 'Outcome', '600 KB', '6 MB', 'Ratio', 'Goal'],
  Object.entries(GROWING).map(([name, write]) => {
    const [small, large] = [6e5, 6e6].map((size) => measure(flat(write(size))));
    const ratio = large.taken / small.taken;
    return [
      name,
      large.outcome,
      time(small.taken),
      time(large.taken),
      ratio.toFixed(1),
      goal('about 10', ratio <= 15),
    ];
  }),
);

const PAST_LIMITS = {
  '17 MiB of text': withContent(fill('x', 17 * 2 ** 20)),
  '16 MB of opening brackets': `{"lines":${fill('[', 16e6)}`,
  'valid JSON, 100,000 deep': withLines(`${fill('[', 1e5)}${fill(']', 1e5)},`),
  'deep nesting after 15 MB of items': withLines(
    `${fill('1,', 15e6)}${fill('[', 300)}${fill(']', 300)},`,
  ),
};
printTable(
  'Past the limits',
  ['Work', 'Outcome', 'Time', 'Goal'],
  Object.entries(PAST_LIMITS).map(([name, raw]) => {
    const { taken, outcome } = measure(flat(raw));
    return [
      name,
      outcome,
      time(taken),
      goal('refused in under 500 ms', outcome === 'refused' && taken < 500),
    ];
  }),
);
