import { readFile } from 'node:fs/promises';
import { parseJson } from '../util/json';
import { listHistory } from './folder';
import { readLine } from './format';
import type { CallRecord } from '../model/call';
import { argumentsKey, argumentsKeysOf } from './same-arguments';

/** A tool's confirmation, and the tools before it, can hold a call up for this long. */
const MAX_WAIT_MS = 30 * 60_000;
const GUARD_SOURCE = /"source":"(?:endpoint|wrapped|gateway)"/;

/** Whether the guard has just recorded this call and passed it on. Reads only the newest files. */
export async function wasJustForwarded(
  folder: string,
  { tool, raw }: CallRecord,
): Promise<boolean> {
  const since = Date.now() - MAX_WAIT_MS;
  const files = (await listHistory(folder)).filter(
    ({ kind, modified }) => kind === 'live' && modified >= since,
  );
  // The file before the newest may have filled up just after the call.
  const texts = await Promise.all(
    files.slice(0, 2).map(({ path }) => readFile(path, 'utf8').catch(() => '')),
  );
  const key = argumentsKey(raw);
  const hasResult = (id: string): boolean =>
    texts.some((text) => text.includes(`{"type":"ending","id":${JSON.stringify(id)}`));
  return guardedCallsIn(texts, tool).some(
    (call) =>
      call.fate === 'forwarded' &&
      Date.parse(call.time) >= since &&
      argumentsKeysOf(call).includes(key) &&
      !hasResult(call.id),
  );
}

/** The guard's calls of a tool. The hook runs before every call, so no other line is parsed. */
function guardedCallsIn(texts: readonly string[], tool: string): CallRecord[] {
  const toolField = `"tool":${JSON.stringify(tool)}`;
  return texts
    .flatMap((text) => text.split('\n'))
    .filter((text) => text.includes(toolField) && GUARD_SOURCE.test(text))
    .map((text) => readLine(parseJson(text)))
    .flatMap((line) => (line?.type === 'call' && line.record.tool === tool ? line.record : []));
}
