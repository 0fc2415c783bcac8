import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { REPAIR_KINDS, WARNING_KINDS } from '../src/engine/kinds';
import { check, repairedBy } from './support/engine';

const page = readFileSync(new URL('../docs/repairs.md', import.meta.url), 'utf8');
const schema = JSON.parse(/```json\n(.*?)```/s.exec(page)[1]);

/** Where a row says that its example has another schema. */
const CHANGES = {
  'null-arguments': { required: [] },
  'bare-patch': { properties: { text: schema.properties.text } },
};

const ROW = /^\| `([a-z-]+)` \| `(.+?)` \| `(.+?)` \| `(.+?)` \| .+ \|$/gm;
const examples = [...page.split('## Warnings')[0].matchAll(ROW)].map((row) => {
  const [kind, sent, becomes, declined] = row.slice(1).map((it) => it.replaceAll('⏎', '\n'));
  return {
    kind,
    sent,
    becomes,
    declined,
    schema: { ...schema, ...CHANGES[kind] },
    options: kind === 'completed-truncation' ? { truncation: 'complete' } : {},
  };
});

test('every kind of repair has an example, or a pointer to the guard', () => {
  const guardLine = page.split('\n').find((line) => line.includes('(guard.md)'));
  const guardKinds = [...guardLine.matchAll(/`(.+?)`/g)].map(([, kind]) => kind);
  expect(guardKinds).toEqual(['tool-name', 'leaked-call']);
  expect([...examples.map(({ kind }) => kind), ...guardKinds]).toEqual(REPAIR_KINDS);
});

test.each(examples)('$kind repairs its example', (it) => {
  expect(repairedBy(it.kind, it.schema, it.sent, it.options)).toEqual(JSON.parse(it.becomes));
});

test.each(examples)('$kind declines its counter-example', (it) => {
  const outcome = it.kind.includes('path') ? 'valid' : 'refused';
  expect(check(it.schema, it.declined, it.options).outcome).toBe(outcome);
});

test('every kind of warning has a row', () => {
  const section = page.split('## Warnings')[1].split('\n## ')[0];
  expect([...section.matchAll(/^\| `([a-z-]+)` /gm)].map(([, kind]) => kind)).toEqual(
    WARNING_KINDS,
  );
});
