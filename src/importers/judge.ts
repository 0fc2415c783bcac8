import { checkToolCall } from '../engine/check';
import type { CheckOptions } from '../engine/types';
import { hashOf } from '../history/format';
import {
  optionsField,
  rawFields,
  verdictFields,
  type Call,
  type VerdictFields,
} from '../history/record';
import type { Found } from './log-format';
import type { FindSchema } from './schemas/known-schemas';

export interface Judge {
  readonly source: 'observed' | 'imported';
  readonly options: CheckOptions;
  /** For calls whose log has no schema. */
  readonly findSchema: FindSchema;
}

/** What is left in such a log is not what the model sent, so checking it would name false faults. */
const UNREADABLE: VerdictFields = {
  outcome: 'unchecked',
  repairs: [],
  reason: 'The log did not keep the text, so it cannot be checked.',
};

/** Makes a record that says what Toolmend would have done with a logged call. */
export function judge(found: Found, { source, options, findSchema }: Judge): Call {
  if ('record' in found) return found;
  const { args, schema, mayBeEmptied, rawState: loggedState, ...facts } = found;
  const known = schema ? { schema, origin: 'log' as const } : findSchema(found.tool);
  const text = rawFields(args);
  const verdict = checkToolCall({ name: found.tool, inputSchema: known?.schema }, args, options);
  const looksEmptied =
    mayBeEmptied &&
    text.raw === '{}' &&
    (found.fate === 'rejected' || (found.fate === 'unknown' && verdict.outcome === 'refused'));
  const rawState = loggedState ?? (looksEmptied ? 'lost' : undefined);
  return {
    schema: known?.schema,
    record: {
      // The same every time, so that reading a log again adds nothing.
      id: hashOf(JSON.stringify([found.request, found.callId, found.tool, text.raw])),
      ...facts,
      retry: 0,
      source,
      ...text,
      options: optionsField(options),
      watched: true,
      ...(rawState
        ? { rawState, ...UNREADABLE }
        : { schemaOrigin: known?.origin, ...verdictFields(verdict) }),
    },
  };
}
