import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { guarded } from './support/wire';

const cases = readFileSync(new URL('replies/text-calls.jsonl', import.meta.url), 'utf8')
  .trim()
  .split('\n')
  .map((line) => JSON.parse(line));

test.each(cases)(
  '$id, however it is split',
  async ({ text, tools, calls = [], retry, mayRetry }) => {
    const halves = Array.from(text, (_, at) => [text.slice(0, at), text.slice(at)]);
    for (const chunks of [...halves, text.split('')]) {
      let requests = 0;
      async function* ask() {
        for (const piece of requests++ === 0 ? chunks : [calls.length > 0 ? 'RUN' : 'Sorry.'])
          yield { type: 'text', text: piece };
        yield { type: 'end', calls: [], cutOff: false };
      }
      const round = await guarded(ask, { offered: tools });
      expect(round.calls).toEqual(calls.map(({ name, input }) => [name, input]));
      expect(retry ? [2] : mayRetry ? [1, 2] : [1]).toContain(requests);
      if (calls.length === 0 && !retry) expect(round.text).toBe(text);
    }
  },
);
