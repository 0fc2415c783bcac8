import { checkToolCall } from '../engine/check';
import type { CheckOptions } from '../engine/types';
import { hashOf } from '../history/format';
import {
  rawFields,
  verdictFields,
  type Call,
  type SchemaOrigin,
  type VerdictFields,
} from '../history/record';
import type { Found, LoggedCall } from './log-format';

export interface KnownSchema {
  readonly schema: object;
  readonly origin: SchemaOrigin;
}

export interface Judge {
  readonly source: 'observed' | 'imported';
  readonly options: CheckOptions;
  /** For calls whose log has no schema. */
  readonly findSchema: (tool: string) => KnownSchema | undefined;
}

/** Makes a record that says what Toolmend would have done with a logged call. */
export function judge(found: Found, { source, options, findSchema }: Judge): Call {
  if ('record' in found) return found;
  const { args, schema: own, rawState, ...facts } = found;
  const known = own ? { schema: own, origin: 'log' as const } : findSchema(found.tool);
  const text = rawFields(args);
  const verdict = rawState
    ? unreadable(found)
    : verdictFields(checkToolCall({ name: found.tool, inputSchema: known?.schema }, args, options));
  return {
    schema: known?.schema,
    record: {
      // The same every time, so that reading a log again adds nothing.
      id: hashOf(JSON.stringify([found.request, found.callId, found.tool, text.raw])),
      ...facts,
      retry: 0,
      source,
      ...text,
      ...(rawState && { rawState }),
      schemaOrigin: rawState ? undefined : known?.origin,
      options: Object.keys(options).length > 0 ? options : undefined,
      watched: true,
      ...verdict,
    },
  };
}

/** What is left in such a log is not what the model sent, so checking it would name false faults. */
function unreadable({ rawState }: LoggedCall): VerdictFields {
  const reason = `The log has ${rawState === 'lost' ? 'lost' : 'cut'} the text, so it cannot be checked.`;
  return { outcome: 'unchecked', repairs: [], reason };
}
