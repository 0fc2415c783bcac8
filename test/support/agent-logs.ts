import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { onTestFinished } from 'vitest';
import { AGENTS } from '../../src/agents';
import { diagnose } from '../../src/diagnose/diagnose';
import { Follower } from '../../src/logs/follow/follower';
import { findLogsOf } from '../../src/logs/found-logs';
import { LogReading } from '../../src/logs/read-log';
import { recordsOf } from './logs';

export const sampleText = (name) => readFileSync(`test/logs/${name}`, 'utf8');

export const jsonLines = (entries) => entries.map((entry) => `${JSON.stringify(entry)}\n`).join('');

/** The records of a log's text, checked against the snapshot of the agent with this id. */
export async function readRecords(text, agent = '', file?) {
  const reading = new LogReading(
    [Buffer.from(text)],
    {
      source: 'imported',
      options: {},
      findSchema: AGENTS.find(({ id }) => id === agent)?.schemas() ?? (() => undefined),
    },
    file,
  );
  const changes = [];
  for await (const change of reading.changes()) changes.push(change);
  return { records: recordsOf(changes), format: reading.formatName, skipped: reading.skipped };
}

/** Each call's tool and its cause as a user is told it, or else its fate. */
export const causesOf = (records) =>
  records.map((it) => `${it.tool} ${diagnose(it, it).cause ?? it.fate}`);

export function writeAt(path, text) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
  return path;
}

/** The records of the logs that `why` finds for a folder. */
export async function foundRecords(folder) {
  const records = [];
  for (const { path } of await findLogsOf(folder)) {
    const text = existsSync(path) ? readFileSync(path) : '';
    records.push(...(await readRecords(text, '', path)).records);
  }
  return records;
}

/** Follows an agent's logs as the editor does. `calls` grows as they are reported. */
export async function followAgent(agent, folder, { globalStorage = '', progress = {} } = {}) {
  const state = { calls: [], errors: [], progress };
  const follower = new Follower({
    locations: agent.logLocations({ folders: [folder], editor: { globalStorage } }),
    progress,
    onProgress: (now) => (state.progress = now),
    onCalls: async (_, items) => void state.calls.push(...items.filter((it) => 'args' in it)),
    onError: (error) => state.errors.push(error),
  });
  onTestFinished(() => follower.dispose());
  await follower.scan();
  return state;
}

export const endOf = ({ fate, cause }) => (fate === 'failed' ? cause : fate);

export const endsOf = (records) => records.map((record) => `${record.tool} ${endOf(record)}`);
