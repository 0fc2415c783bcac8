import { expect, test } from 'vitest';
import { callOf } from '../../../../test/support/records';
import { resultNotKnown } from '../../../agents/results';
import { CallReport } from './call-report';

test.each([
  ['Error: no such file: a.md', ['likely'], /^1 tool call: 1 likely failed\.$/],
  ['Saved.', [], /^1 tool call: 1 with an unknown result\. `toolmend why` reads/],
])('the result %j, which has no flag, is counted as `why` counts it', (text, words, summary) => {
  const lines = [];
  const report = new CallReport({ add() {}, addResult() {} }, (line) => lines.push(line));
  const call = callOf('{"path":"a.md"}');
  report.add(call);
  report.addResult(call.record.id, resultNotKnown(text));
  expect(lines).toEqual(words.map((it) => expect.stringContaining(it)));
  expect(report.summary).toMatch(summary);
});
