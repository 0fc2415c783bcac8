import { randomUUID } from 'node:crypto';
import type { CheckOptions, Tool, Verdict } from '../engine/types';
import { shorten } from '../util/text';
import {
  verdictFields,
  type CallRecord,
  type CallResult,
  type Cause,
  type Fate,
  type RecordedCall,
} from './call';

const MAX_RESULT_LENGTH = 4000;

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
}

/** What only the source of a call knows about it. */
export type CallFacts = Pick<CallRecord, 'source' | 'fate'> &
  Partial<
    Pick<
      CallRecord,
      | 'id'
      | 'time'
      | 'request'
      | 'retry'
      | 'retryOf'
      | 'model'
      | 'chat'
      | 'workspace'
      | 'schemaOrigin'
      | 'rawState'
      | 'rawKind'
      | 'wasRun'
      | 'gaveUp'
      | 'result'
      | 'cause'
      | 'agent'
      | 'endpoint'
      | 'cost'
      | 'log'
      | 'failedBefore'
      | 'ranBefore'
    >
  >;

/** The record of a checked call. By default it happened just now, in a request of its own. */
export function recordOf(
  { sent, tool, options, verdict, watched }: Check,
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
      model: '',
      ...facts,
      callId: sent.id || undefined,
      tool: tool.name,
      sentName: sent.name === tool.name ? undefined : sent.name,
      leak: sent.leak,
      raw: rawTextOf(sent.args),
      rawState: facts.rawState ?? (typeof sent.args === 'string' ? undefined : 'parsed'),
      options: Object.keys(options).length > 0 ? options : undefined,
      watched: watched || undefined,
      ...verdictFields(verdict),
    },
  };
}

export function rawTextOf(args: string | object): string {
  return typeof args === 'string' ? args : JSON.stringify(args);
}

export function resultOf(fate: Fate, result: string, cause?: Cause): CallResult {
  return { fate, cause: causeFor(fate, cause), result: shorten(result, MAX_RESULT_LENGTH) };
}

/** Whether a stored result has lost its end. */
export function isShortened(result: string): boolean {
  return result.length >= MAX_RESULT_LENGTH - 1 && result.endsWith('…');
}

/** The cause that goes with a fate. Records of earlier releases have none of their own. */
export function causeFor(fate: Fate, cause: Cause | undefined): Cause | undefined {
  if (fate === 'declined') return 'declined';
  if (fate === 'rejected') return 'invalid-call';
  if (fate === 'failed') return cause ?? 'other';
  return fate === 'withheld' ? cause : undefined;
}
