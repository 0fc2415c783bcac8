import { elapsedAsync, goal, median, printTable, scratchFolder, time } from '../measure.mjs';
import { loadSource } from '../source.mjs';

const { CallImport, History, diagnose } = await loadSource(
  'history/history',
  'diagnose/diagnose',
  'logs/import-calls',
);
const [FEW, MANY] = [1000, 100_000];
const GOAL_MS = 10;

/** One call in ten is too long for its summary, so comparing it takes a read from disk. */
function callOf(at, source, callId) {
  const id = `${source}-${at}`;
  const raw = JSON.stringify({ path: `file-${at}.ts`, content: 'x'.repeat(at % 10 ? 20 : 1000) });
  const facts = {
    id,
    request: id,
    time: new Date().toISOString(),
    retry: 0,
    source,
    model: 'm',
    chat: 'chat',
  };
  const fate = source === 'observed' ? 'ran' : 'forwarded';
  return { record: { ...facts, callId, tool: 'read', raw, outcome: 'valid', repairs: [], fate } };
}

/** The first and the median time for a batch of two calls: one that an endpoint recorded, and a new one. */
async function measure(count, idOf) {
  const limits = () => ({ enabled: true, maxBytes: 1e9, maxDays: 30 });
  const history = new History({ folder: scratchFolder(), limits, diagnose, warn: console.error });
  for (let at = 0; at < count; at++) {
    history.add(callOf(at, 'endpoint', idOf(at)));
    if (at % 500 === 0) await history.flush();
  }
  await history.load();
  const logImport = new CallImport(history);
  const samples = [];
  for (let at = count; at < count + 102; at += 2) {
    history.add(callOf(at, 'endpoint', idOf(at)));
    await history.flush();
    const batch = [at, at + 1].map((it) => callOf(it, 'observed', idOf(it)));
    samples.push(await elapsedAsync(() => logImport.take(batch)));
  }
  if (logImport.added !== 51 || logImport.known !== 51)
    throw new Error('The calls were not matched.');
  history.dispose();
  return { first: samples[0], usual: median(samples) };
}

const rows = [];
for (const [name, idOf] of [
  ['each its own', (at) => `call_${at}`],
  ['all `call_0`', () => 'call_0'],
]) {
  const [few, many] = [await measure(FEW, idOf), await measure(MANY, idOf)];
  rows.push([
    name,
    time(few.usual),
    time(many.usual),
    (many.usual / few.usual).toFixed(1),
    time(many.first),
    goal(`under ${GOAL_MS} ms`, many.usual < GOAL_MS),
  ]);
}
printTable(
  'Taking a batch of observed calls, and writing it',
  ['Call ids', '1,000 stored', '100,000 stored', 'Ratio', 'The first batch', 'Goal'],
  rows,
);
