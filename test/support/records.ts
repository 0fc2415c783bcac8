import { mkdtempSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { checkToolCall } from '../../src';
import { diagnose } from '../../src/diagnose/diagnose';
import { History } from '../../src/history/history';
import { verdictFields } from '../../src/model/call';
import { endingOf } from '../../src/model/result';

export const noteSchema = {
  type: 'object',
  properties: {
    path: { type: 'string', description: 'Where the private notes go.' },
    content: { type: 'string' },
    tags: { type: 'array', items: { type: 'string' } },
    limit: { type: 'integer', maximum: 50 },
  },
  required: ['path'],
};

let count = 0;

/** A call as the guard would record it. */
export function callOf(raw, facts = {}, schema = noteSchema) {
  const id = `call-${++count}`;
  const { tool = 'write_note' } = facts;
  const verdict = checkToolCall({ name: tool, inputSchema: schema }, raw, facts.options);
  const fate = verdict.outcome === 'refused' ? 'withheld' : 'forwarded';
  const time = new Date(Date.now() + count).toISOString();
  const record = {
    id,
    time,
    request: id,
    retry: 0,
    source: 'endpoint',
    model: 'qwen',
    tool,
    raw,
    fate,
  };
  const ending = endingOf(facts.fate ?? fate, facts.cause);
  return { schema, record: { ...record, ...verdictFields(verdict), ...facts, ...ending } };
}

export function temporaryFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'toolmend-test-'));
  // A process in the background, such as a hook's reader of logs, may still be writing there.
  onTestFinished(() => rm(folder, { recursive: true, force: true, maxRetries: 10 }));
  return folder;
}

/** `limits` is read at each use, so a test can change it. */
export function openHistory(folder, limits = {}) {
  const warnings = [];
  const history = new History({
    diagnose,
    folder,
    limits: () => ({ enabled: true, maxBytes: 1e8, maxDays: 30, ...limits }),
    warn: (message) => warnings.push(message),
  });
  onTestFinished(() => history.dispose());
  return Object.assign(history, { warnings });
}
