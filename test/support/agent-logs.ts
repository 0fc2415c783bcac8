import { readFileSync } from 'node:fs';
import { AGENTS } from '../../src/agents';
import { LogReading } from '../../src/logs/read-log';
import { recordsOf } from './logs';

export const sampleText = (name) => readFileSync(`test/logs/${name}`, 'utf8');

export const jsonLines = (entries) => entries.map((entry) => `${JSON.stringify(entry)}\n`).join('');

/** The records of a log's text, checked against the snapshot of the agent with this id. */
export async function readRecords(text, agent = '') {
  const reading = new LogReading([Buffer.from(text)], {
    source: 'imported',
    options: {},
    findSchema: AGENTS.find(({ id }) => id === agent)?.schemas() ?? (() => undefined),
  });
  const changes = [];
  for await (const change of reading.changes()) changes.push(change);
  return { records: recordsOf(changes), format: reading.formatName, skipped: reading.skipped };
}

export const endOf = ({ fate, cause }) => (fate === 'failed' ? cause : fate);

export const endsOf = (records) => records.map((record) => `${record.tool} ${endOf(record)}`);
