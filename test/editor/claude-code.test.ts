import { appendFileSync, mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect } from 'vitest';
import { endsOf, sampleText } from '../support/agent-logs';
import { test } from './support/suite';

test("follows Claude Code's logs of this workspace as they are written", async ({ editor }) => {
  const project = join(
    editor.home,
    '.claude/projects',
    editor.workspace.replace(/[^a-z0-9]/gi, '-'),
  );
  const append = (name, text, cwd = editor.workspace) => {
    mkdirSync(dirname(join(project, name)), { recursive: true });
    const now = `"timestamp":"${new Date().toISOString()}"`;
    appendFileSync(
      join(project, name),
      text.replaceAll('/home/dev/project', cwd).replace(/"timestamp":"[^"]*"/g, now),
    );
  };
  const session = sampleText('claude-code-messy.jsonl');
  const [first, second] = ['"old_string":"gamma"', '"old_string":"alpha"'].map(
    (it) => session.lastIndexOf('\n', session.indexOf(it)) + 1,
  );
  const observed = async () => endsOf(await editor.recorded());

  // This other folder's logs are kept under the same name.
  append(
    'theirs.jsonl',
    session.replaceAll('toolu_', 'other_'),
    editor.workspace.replace(/\/(?=[^/]*$)/, '-'),
  );
  append('ours.jsonl', session.slice(0, first));
  const calls = ['Edit not-read-first', 'Write not-read-first', 'Read ran'];
  await expect.poll(observed).toEqual(calls);

  append('ours.jsonl', session.slice(first, second));
  await expect.poll(observed).toEqual([...calls, 'Edit edit-not-found']);

  append('ours/subagents/agent-a.jsonl', sampleText('claude-code-subagent.jsonl'));
  await expect.poll(observed).toEqual([...calls, 'Edit edit-not-found', 'Read path-not-found']);
});
