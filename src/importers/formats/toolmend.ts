import { asText } from '../../engine/fields';
import type { JsonObject } from '../../engine/types';
import { FORMAT_VERSION, hashOf, readLine } from '../../history/format';
import type { Call } from '../../history/record';
import { LogError, type LogFormat } from '../log-format';
import { Waiting } from '../waiting';

/** A line that a script wrote, or cut down to the fields that it needs, may have no type or id. */
function completed(entry: JsonObject, position: number): JsonObject {
  const { type = 'call', id, tool, raw, time, model } = entry;
  if (type !== 'call' || typeof raw !== 'string') return entry;
  return {
    ...entry,
    type,
    id: asText(id) || hashOf(JSON.stringify([position, id, tool, raw, time, model])),
  };
}

/** An export, or a file of the history folder. */
export const toolmend: LogFormat = {
  name: 'a Toolmend export',
  recognises: (entry) => readLine(completed(entry, 0)) !== undefined,
  createReader() {
    const schemas = new Map<string | undefined, object>();
    const waiting = new Waiting<Call>(({ record }) => record.raw.length);
    let position = 0;
    return {
      read(entry) {
        const line = readLine(completed(entry, position++));
        if (!line) return undefined;
        if (line.type === 'header' && line.version > FORMAT_VERSION) {
          throw new LogError(
            `A newer version of Toolmend wrote it (format ${line.version}). Update Toolmend to read it.`,
          );
        }
        if (line.type === 'schema') schemas.set(line.id, line.schema);
        if (line.type === 'ending') {
          waiting.update(line.id, (call) => ({
            ...call,
            record: { ...call.record, ...line.ending },
          }));
        }
        if (line.type !== 'call') return [];
        return waiting.add(line.record.id, {
          record: line.record,
          schema: schemas.get(line.schemaId),
        });
      },
      finish: () => waiting.takeAll(),
    };
  },
};
