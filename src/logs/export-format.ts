import { LogError, type LogFormat } from '../agents/log-format';
import { reviseRecord, reviseResult } from '../agents/stored-results';
import { FORMAT_VERSION, readLine } from '../history/format';
import type { CallRecord } from '../model/call';
import { asText } from '../util/fields';
import { hashOf } from '../util/hash';
import type { JsonObject } from '../util/json';

/** A line that a script wrote, or cut down to the fields that it needs, may have no type or id. */
function withTypeAndId(entry: JsonObject, position: number): JsonObject {
  const { type = 'call', id, tool, raw, time, model } = entry;
  if (type !== 'call' || typeof raw !== 'string') return entry;
  return {
    ...entry,
    type,
    id: asText(id) || hashOf(JSON.stringify([position, id, tool, raw, time, model])),
  };
}

/** An export, or a file of the history folder. */
export const exportFormat: LogFormat = {
  name: 'a Toolmend export',
  recognises: (entry) => readLine(withTypeAndId(entry, 0)) !== undefined,
  createReader() {
    const schemas = new Map<string | undefined, object>();
    /** The first release's calls, whose results can be revised only with their tool's name. */
    const withoutAgent = new Map<string, Pick<CallRecord, 'tool' | 'source'>>();
    let position = 0;
    return {
      read(entry) {
        const line = readLine(withTypeAndId(entry, position++));
        if (!line) return undefined;
        if (line.type === 'header' && line.version > FORMAT_VERSION) {
          throw new LogError(
            `A newer version of Toolmend wrote it (format ${line.version}). Update Toolmend to read it.`,
          );
        }
        if (line.type === 'schema') schemas.set(line.id, line.schema);
        if (line.type === 'ending') {
          const call = withoutAgent.get(line.id);
          return [{ id: line.id, result: call ? reviseResult(call, line.result) : line.result }];
        }
        if (line.type !== 'call') return [];
        const { id, agent, tool, source } = line.record;
        if (agent) withoutAgent.delete(id);
        else withoutAgent.set(id, { tool, source });
        return [{ record: reviseRecord(line.record), schema: schemas.get(line.schemaId) }];
      },
      finish: () => [],
    };
  },
};
