import { UNCLOSED_LEAK } from '../guard/check-call';
import type { SentCall } from '../model/reply';
import type { CallRecord } from '../model/call';
import { parseJson } from '../util/json';

/** The call as the guard was given it. */
export function sentCallOf(record: CallRecord): SentCall {
  const { callId = '', tool, sentName = tool, raw, rawState } = record;
  // The MCP proxy checks the text that the client wrote from them.
  const parsed = rawState === 'parsed' && record.source !== 'mcp' ? parseJson(raw) : undefined;
  const args = typeof parsed === 'object' && parsed !== null ? parsed : raw;
  return { id: callId, name: sentName, args, leak: leakOf(record) };
}

/** The record with other arguments, which are neither parsed nor cut off as its own may have been. */
export function withArguments(record: CallRecord, raw: string): CallRecord {
  const leak = leakOf(record);
  return {
    ...record,
    raw,
    rawState: undefined,
    rawKind: undefined,
    options: undefined,
    leak: leak && { format: leak.format, isCut: false },
  };
}

/** Records of the first release have no `leak`, and tell of one only in their verdict. */
function leakOf({ leak, repairs, problems }: CallRecord): SentCall['leak'] {
  if (leak) return leak;
  if (problems?.[0]?.message === UNCLOSED_LEAK) return { format: 'plain', isCut: true };
  const recovery = repairs.find(({ kind }) => kind === 'leaked-call');
  if (!recovery) return undefined;
  return { format: / as (.+) text\.$/.exec(recovery.reason)?.[1] ?? 'plain', isCut: false };
}
