import { schemasOnDisk } from '../../src/agents/known-schemas';
import { LogReading } from '../../src/logs/read-log';
import { wholeCall, withResult } from '../../src/model/fold';

/** What an import makes of a log, given as its text or its entries. */
export async function changesIn(log) {
  const text = typeof log === 'string' ? log : log.map((it) => JSON.stringify(it)).join('\n');
  const settings = { source: 'imported', options: {}, findSchema: schemasOnDisk() };
  const changes = [];
  for await (const it of new LogReading([Buffer.from(text)], settings).changes()) changes.push(it);
  return changes;
}

/** Each record of one log, with its late results. */
export function recordsOf(changes) {
  const late = changes.filter((it) => !it.record);
  return changes.flatMap(({ record }) => {
    if (!record) return [];
    const results = late.filter(({ id }) => id === record.id).map(({ result }) => result);
    return wholeCall({ record: results.reduce(withResult, record) }, []).record;
  });
}

export async function recordsIn(log) {
  return recordsOf(await changesIn(log));
}

/** Such as "failed edit-not-found", or "ran". */
export const endingOf = ({ fate, cause }) => (fate === 'failed' ? `${fate} ${cause}` : `${fate}`);
