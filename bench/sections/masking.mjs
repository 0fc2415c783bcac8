import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { root } from '../../scripts/run.mjs';
import { elapsed, goal, median, printTable, race, time } from '../measure.mjs';
import { loadSource } from '../source.mjs';

const { maskSecrets } = await loadSource('redact/secrets');

const schema = { type: 'object', properties: { content: { type: 'string' } } };
const callWith = (content) => ({
  schema,
  record: { tool: 'write_file', raw: JSON.stringify({ content }), outcome: 'valid', repairs: [] },
});

function numbered(write) {
  return (size) => {
    const parts = [];
    for (let length = 0; length < size; length += parts.at(-1).length)
      parts.push(write(parts.length));
    return parts.join('');
  };
}
const repeated = (unit) => (size) => unit.repeat(size / unit.length);
const code = repeated('const token = await next(key); // The password is checked later.\n');
const urls = numbered((at) => `a://u:${at.toString(36)}@h `);

const GROWING = {
  'code without secrets': code,
  'short URL passwords': urls,
  'different keys': numbered((at) => `API_KEY=Zq7vK2mXw9r${at}\n`),
  'keys that start alike': numbered((at) => `token="${'a1'.repeat(40)}${at}"\n`),
  'one long secret, nearly repeated': (size) =>
    `token="${repeated('a1')(size / 2)}b" ${repeated('a1-')(size / 2)}`,
  'words that may be variables': numbered((at) => `  token = word${'abcdefghij'[at % 10]}\n`),
  'declarations in a row': (size) => `token = word\n${repeated('def f(a, (b, const {c, ')(size)}`,
  'secrets that decide the verdict': (size) => `${repeated('token="a,b;c(d!e=" ')(size)}pwd=a1b=`,
  'one long name': repeated('password'),
  'names without values': repeated('password: '),
  'names in a chain': repeated('token=$a.'),
  'calls in a chain': repeated('token=a('),
  'open quotes': repeated('token=\'a token="b token=`c '),
  'open blocks': repeated(' key: |\n'),
  'open tags': repeated('<password>'),
  'commands without passwords': repeated('mysql curl '),
  'starts of keys': repeated('eyJ-sk-://a:'),
  'starts of private keys': repeated('PRIVATE KEY-----'),
  backslashes: repeated('\\'),
};

function measure(content) {
  const call = callWith(content);
  // Without its last brace, a call that ends in `=` looks cut off, so several masks are tried.
  if (content.endsWith('b=')) call.record.raw = call.record.raw.slice(0, -1);
  const runs = Array.from({ length: 5 }, () => {
    globalThis.gc();
    return elapsed(() => maskSecrets(call));
  });
  return median(runs);
}

printTable(
  'Masking ten times the size',
  ['Arguments', '100 KB', '1 MB', 'Ratio', 'Goal'],
  Object.entries(GROWING).map(([name, write]) => {
    const [small, large] = [1e5, 1e6].map((size) => measure(write(size)));
    const ratio = large / small;
    return [name, time(small), time(large), ratio.toFixed(1), goal('about 10', ratio <= 15)];
  }),
);

const [plain, secret, many] = [code(500), `${code(500)}API_KEY=Zq7vK2mXw9r`, urls(36_000)].map(
  callWith,
);
const times = race({
  '500 characters, no secret': () => maskSecrets(plain),
  '500 characters, one secret': () => maskSecrets(secret),
  'about 3,000 short URL passwords': () => maskSecrets(many),
});
printTable(
  'Masking one call',
  ['Arguments', 'Time'],
  Object.entries(times).map(([name, taken]) => [name, time(taken)]),
);

const NAMED = /passw|token|secret|api_?key|credential/i;
const sources = readdirSync(join(root, 'node_modules'), { recursive: true, withFileTypes: true })
  .filter((entry) => entry.isFile() && /\.(?:[cm]?js|ts)$/.test(entry.name))
  .map((entry) => readFileSync(join(entry.parentPath, entry.name), 'utf8'))
  .filter((text) => text.length < 200_000 && NAMED.test(text));
const tally = { files: 0, lines: 0, named: 0, changed: 0 };
for (const text of new Set(sources)) {
  const lines = text.split('\n');
  const masked = JSON.parse(maskSecrets(callWith(text)).record.raw).content.split('\n');
  tally.files++;
  tally.lines += lines.length;
  tally.named += lines.filter((line) => NAMED.test(line)).length;
  tally.changed += lines.filter((line, at) => line !== masked[at]).length;
}
printTable(
  'Masking the source files in node_modules that name a secret',
  ['Files', 'Lines', 'Lines with such a name', 'Lines changed'],
  [Object.values(tally).map((count) => count.toLocaleString('en-US'))],
);
