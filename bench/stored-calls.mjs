import { randomUUID } from 'node:crypto';
import { loadSource } from './source.mjs';

export const STORED_CALLS = 50_000;
export const source = await loadSource(
  'index',
  'history/history',
  'model/call',
  'diagnose/diagnose',
  'inspect/find-calls',
  'inspect/requests',
);

const text = { type: 'string' };
const inputSchema = {
  type: 'object',
  properties: { path: text, content: text, tags: { type: 'array' } },
  required: ['path'],
};

export function openHistory(folder) {
  const limits = () => ({ enabled: true, maxBytes: 1e8, maxDays: 30 });
  return new source.History({ folder, limits, diagnose: source.diagnose, warn: console.error });
}

/** One call in ten has a 4 KB file in it, one in seven is repaired and one in fifty refused. */
export async function fillHistory(folder, { count = STORED_CALLS, workspace } = {}) {
  const history = openHistory(folder);
  for (let at = 0; at < count; at++) {
    const content = 'const total = price * count;\n'.repeat(at % 10 === 0 ? 140 : 4);
    const raw = JSON.stringify({
      [at % 50 ? 'path' : 'file']: `src/file-${at}.ts`,
      content,
      tags: at % 7 ? ['a'] : 'a',
    });
    const [id, tool] = [randomUUID(), `tool_${at % 40}`];
    const verdict = source.verdictFields(source.checkToolCall({ name: tool, inputSchema }, raw));
    const facts = {
      id,
      request: randomUUID(),
      time: new Date().toISOString(),
      retry: 0,
      source: 'endpoint',
      workspace,
      model: `model-${at % 5}`,
    };
    history.add({
      schema: inputSchema,
      record: { ...facts, tool, raw, ...verdict, fate: 'forwarded' },
    });
    history.addResult(id, { fate: 'ran', result: 'The file was written.' });
    if (at % 500 === 0) await history.flush();
  }
  await history.flush();
}
