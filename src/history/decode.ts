import type { CallRecord, LateResult } from '../model/call';
import type { ChatNote } from '../model/note';
import { endingOf } from '../model/result';
import { asObject, asText } from '../util/fields';
import { isList, isObject, type JsonObject } from '../util/json';
import { versionIn } from './encode';
import { readCallFields, readHintFields, readResultFields, readStopFields } from './line-schemas';
import { upgradeCall, upgradeLateResult, type StoredResult } from './upgrade';

export type Line =
  | { readonly type: 'header'; readonly version: number }
  | { readonly type: 'schema'; readonly id: string; readonly schema: JsonObject }
  | {
      readonly type: 'call';
      readonly record: CallRecord;
      readonly schemaId: string | undefined;
      readonly argumentKeys: readonly string[] | undefined;
    }
  | ({ readonly type: 'ending' } & LateResult)
  | { readonly type: 'note'; readonly note: ChatNote };

/**
 * Decodes a line from a file of any `version` into the current form. Returns undefined if its type
 * is unknown or required fields are missing.
 */
export function decodeLine(value: unknown, version: number): Line | undefined {
  const line = asObject(value);
  const id = asText(line.id);
  if (line.type === 'call') return decodeCall(line, version);
  if (line.type === 'schema' && id && isObject(line.schema))
    return { type: 'schema', id, schema: line.schema };
  if (line.type === 'ending') {
    const stored = id && readResultFields(line);
    if (!stored) return undefined;
    if (version < 2) return lateResultOf(id, stored);
    return {
      type: 'ending',
      id,
      result: Object.assign(stored, endingOf(stored.fate, stored.cause)),
    };
  }
  const stop = line.type === 'stop' && readStopFields(line);
  if (stop) return { type: 'note', note: { ...stop, type: 'stop' } };
  const hint = line.type === 'hint' && readHintFields(line);
  if (hint) return { type: 'note', note: { ...hint, type: 'hint' } };
  const own = versionIn(line);
  return own === undefined ? undefined : { type: 'header', version: own };
}

/** Decodes a late result lazily, since its call may be in a file that is read later. */
function lateResultOf(id: string, stored: StoredResult): Line {
  return {
    type: 'ending',
    id,
    get result() {
      return upgradeLateResult(id, stored);
    },
  };
}

function decodeCall(line: JsonObject, version: number): Line | undefined {
  const fields = readCallFields(line);
  if (!fields) return undefined;
  const stored = Object.assign(fields, { request: fields.request ?? fields.id }) as CallRecord;
  const record = version < 2 ? upgradeCall(stored) : stored;
  const { cause } = endingOf(record.fate, record.cause);
  const { argumentKeys: keys } = line;
  return {
    type: 'call',
    record: cause === record.cause ? record : Object.assign(record, { cause }),
    schemaId: asText(line.schemaId) || undefined,
    argumentKeys: isList(keys) ? keys.map(asText) : undefined,
  };
}
