import { randomUUID } from 'node:crypto';
import type { CheckOptions, Tool, Verdict } from '../engine/types';
import {
  verdictFields,
  type Action,
  type CallRecord,
  type RecordedCall,
  type VerdictFields,
} from './call';
import { withExcerpt } from './excerpt';
import type { CallResult } from './result';

interface Check {
  readonly sent: {
    readonly id: string;
    readonly name: string;
    readonly args: string | object;
    readonly leak?: CallRecord['leak'];
  };
  readonly tool: Tool;
  readonly options: CheckOptions;
  readonly verdict: Verdict;
  readonly watched: boolean;
  readonly gaveUp?: boolean;
}

/** The facts about a call that only its source knows. */
export type CallFacts = Pick<CallRecord, 'source'> &
  CallResult &
  Partial<Omit<CallRecord, keyof CallResult | keyof VerdictFields | keyof Action | 'tool'>>;

/**
 * Builds the record of a checked call. It defaults to the current time and a request of its own.
 */
export function recordOf(
  { sent, tool, options, verdict, watched, gaveUp }: Check,
  facts: CallFacts,
): RecordedCall {
  const id = facts.id ?? randomUUID();
  return {
    schema: tool.inputSchema,
    record: {
      id,
      time: facts.time ?? new Date().toISOString(),
      request: id,
      retry: 0,
      ...withExcerpt(facts),
      model: facts.model ?? '',
      callId: sent.id || undefined,
      tool: tool.name,
      sentName: sent.name === tool.name ? undefined : sent.name,
      leak: sent.leak,
      raw: facts.raw ?? rawTextOf(sent.args),
      rawState: facts.rawState ?? (typeof sent.args === 'string' ? undefined : 'parsed'),
      options: Object.keys(options).length > 0 ? options : undefined,
      ...(watched ? { watched } : gaveUp && { gaveUp }),
      ...verdictFields(verdict),
    },
  };
}

export function rawTextOf(args: string | object): string {
  return typeof args === 'string' ? args : JSON.stringify(args);
}
