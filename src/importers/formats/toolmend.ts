import { FORMAT_VERSION, readLine } from '../../history/format';
import type { Call } from '../../history/record';
import { LogError, type LogFormat } from '../log-format';
import { Waiting } from '../waiting';

/** An export, or a file of the history folder. */
export const toolmend: LogFormat = {
  name: 'a Toolmend export',
  recognises: (entry) => readLine(entry) !== undefined,
  createReader() {
    const schemas = new Map<string | undefined, object>();
    const waiting = new Waiting<Call>();
    return {
      read(entry) {
        const line = readLine(entry);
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
