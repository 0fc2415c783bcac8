import { expect, test } from 'vitest';
import { cases } from '../../test/support/cases';
import { callOf } from '../../test/support/records';
import { findingsOf } from './findings';
import { maskSecrets } from './secrets';
import { bugReportOf, testCaseOf } from './sharing';

// Put together here, so that no scanner takes this file for a leak.
const tail = 'A1b2C3d4E5f6G7h8I9j0K1l2M3n4';

test.each([
  `sk-${tail}`,
  `line\nsk-${tail}`,
  `gh${'p'}_${tail}`,
  `curl -H "Authorization: Bearer ${tail}"`,
  `postgres://app:${tail}@db/main`,
  `export DB_PASSWORD=${tail}`,
  `deploy --token ${tail}`,
  `{"apiKey": "${tail}"}`,
  `-----BEGIN ${'PRIVATE'} KEY-----\n${tail}\n-----END`,
])('masks the secret in %j wherever the record repeats it', (text) => {
  const repaired = callOf(
    JSON.stringify({ path: 'a', tags: JSON.stringify([text]) }).replace(/\}$/, ',}'),
    { result: text },
  );
  const refused = callOf(JSON.stringify({ path: 'a', limit: `${'x'.repeat(20)} ${text}` }));
  for (const call of [repaired, refused]) {
    const masked = maskSecrets(call);
    expect(JSON.stringify(masked)).not.toContain(tail.slice(0, 8));
    expect(masked.record.raw).toHaveLength(call.record.raw.length);
    expect(findingsOf(masked.record, masked.schema).outcome).toBe(call.record.outcome);
  }
});

test('masks nothing in ordinary code', () => {
  const call = callOf(
    JSON.stringify({
      path: 'task-list-of-the-long-week.md',
      content: 'const token = next(); max_tokens: 100000',
    }),
  );
  expect(maskSecrets(call)).toBe(call);
});

test("a bug report keeps the fault's shape and none of the user's text", () => {
  const report = bugReportOf(
    callOf('{"path": "C:\\Users\\Mira", "salary": 81250, "tags": "[\\"秘密 path\\"]",}'),
    '1.0.0',
  );
  expect(report).toContain(
    '{"path": "X:\\Xxxxx\\Xxxx", "xxxxxx": 99999, "tags": "[\\"éé xxxx\\"]",}',
  );
  expect(report).toContain('same verdict');
  expect(report).not.toContain('private notes');
});

test('bug reports reproduce nearly all labelled cases, and say when they do not', () => {
  const reports = cases.map(({ tool, raw, options }) =>
    bugReportOf(callOf(raw, { tool: tool.name, options }, tool.inputSchema), '1'),
  );
  const differing = reports.filter((it) => !it.includes('same verdict'));
  expect(differing.length / reports.length).toBeLessThan(0.1);
  for (const report of differing) expect(report).toContain('Unlike the original');
});

test('a test case has the form of the labelled ones', () => {
  const call = callOf('{"path":"a","tags":"x"}');
  expect(JSON.parse(testCaseOf(call))).toEqual({
    id: call.record.id,
    tool: { name: 'write_note', inputSchema: call.schema },
    raw: call.record.raw,
    expect: 'repaired',
    value: { path: 'a', tags: ['x'] },
    kinds: ['bare-string-wrap'],
  });
});
