import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { checkToolCall } from '../src';

// Other people's schemas are not part of this repository.
const folder = process.env.TOOLMEND_SCHEMAS ?? join(import.meta.dirname, '../../shared/schemas');

test.for([false, true])('every published tool schema compiles (strict: %s)', (strict, { skip }) => {
  skip(!existsSync(folder), 'no collection of schemas here; set TOOLMEND_SCHEMAS to its folder');
  const tools = readdirSync(folder)
    .filter((name) => name.endsWith('.json'))
    .flatMap((name) => JSON.parse(readFileSync(join(folder, name), 'utf8')));
  expect(tools.length).toBeGreaterThan(0);
  // Wrong values in every field make the engine compile the parts of the schema too.
  const wrongCalls = ({ inputSchema }) =>
    [null, 'x', 1.5, [{}]].map((value) =>
      Object.fromEntries(Object.keys(inputSchema.properties ?? {}).map((key) => [key, value])),
    );
  const unchecked = tools.filter((tool) =>
    [{}, ...wrongCalls(tool)].some(
      (args) => checkToolCall(tool, args, { strict }).outcome === 'unchecked',
    ),
  );
  expect(unchecked.map(({ name }) => name)).toEqual([]);
});
