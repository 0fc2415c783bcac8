import { LogError, type LogFormat } from '../agents/log-format';
import { decodeLine } from '../history/decode';
import { FORMAT_VERSION } from '../history/encode';
import { asText } from '../util/fields';
import { hashOf } from '../util/hash';
import type { JsonObject } from '../util/json';

/** Fills in the type and id, which a line written or trimmed by a script may lack. */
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
  id: 'toolmend',
  name: 'a Toolmend export',
  recognises: (entry) => decodeLine(withTypeAndId(entry, 0), FORMAT_VERSION) !== undefined,
  createReader() {
    const schemas = new Map<string | undefined, object>();
    let [position, version] = [0, 1];
    return {
      read(entry) {
        const line = decodeLine(withTypeAndId(entry, position++), version);
        if (line?.type === 'ending' || line?.type === 'note') return [line];
        if (line?.type === 'call')
          return [{ record: line.record, schema: schemas.get(line.schemaId) }];
        if (line?.type === 'schema') schemas.set(line.id, line.schema);
        if (line?.type === 'header') version = line.version;
        if (version > FORMAT_VERSION) {
          throw new LogError(
            `A newer version of Toolmend wrote it (format ${version}). Update Toolmend to read it.`,
          );
        }
        return line && [];
      },
      finish: () => [],
    };
  },
};
