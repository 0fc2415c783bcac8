import { expect, test } from 'vitest';
import { LoopDetector } from './loops';

const patch = {
  cmd: "apply_patch <<'EOF'\n*** Begin Patch\n*** Update File: a\n@@\n-x\n+y\n*** End Patch\nEOF\n",
};
const command = { cmd: `${patch.cmd}npm test` };
const tools = [{ name: 'edit', inputSchema: { properties: { all: { default: false } } } }];

test.each([
  [
    'an edit whose history has its defaults filled in',
    { old: 'x', all: false },
    { old: 'x' },
    true,
  ],
  ['an edit with another value', { old: 'x', all: true }, { old: 'x' }, false],
  ['a command that is only a patch', patch, patch, true],
  ['a command that does more', command, command, false],
])('after two failures, whether %s is held back', (_name, before, input, isHeld) => {
  const failed = {
    id: 'a',
    name: 'edit',
    input: before,
    result: 'No.',
    cause: 'edit-not-found',
    isSinceUser: true,
  };
  const loops = new LoopDetector([failed, failed], new Map(), tools);
  expect(
    loops.check({ id: 'b', name: 'edit', input }, [], { mayHold: true, mayAsk: true })?.message !==
      undefined,
  ).toBe(isHeld);
});
