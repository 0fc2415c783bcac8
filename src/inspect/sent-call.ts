import type { CallRecord } from '../model/call';
import type { SentCall } from '../model/reply';
import { parseJson } from '../util/json';

/** The call as the guard was given it. */
export function sentCallOf(record: CallRecord): SentCall {
  const { callId = '', tool, sentName = tool, raw, rawState } = record;
  // The MCP proxy checks arguments as text, so its records are not parsed here.
  const parsed = rawState === 'parsed' && record.source !== 'mcp' ? parseJson(raw) : undefined;
  const args = typeof parsed === 'object' && parsed !== null ? parsed : raw;
  return { id: callId, name: sentName, args, leak: record.leak };
}

/**
 * Returns the record with new arguments, clearing any marks that the old ones were parsed or cut.
 */
export function withArguments(record: CallRecord, raw: string): CallRecord {
  const { leak } = record;
  return {
    ...record,
    raw,
    rawState: undefined,
    rawKind: undefined,
    options: undefined,
    leak: leak && { format: leak.format, isCut: false },
  };
}
