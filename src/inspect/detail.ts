import {
  inputOf,
  knownTime,
  type CallRecord,
  type RecordedCall,
  type SchemaOrigin,
} from '../model/call';
import { reasonOf, type Reason } from '../model/reason';
import { refusalReason, wasJustRead } from '../model/summary';
import { findTarget } from '../model/target';
import { formatDuration } from '../util/quantities';
import { countOf, formatCount, plural, shorten } from '../util/text';
import { adviceFor } from './advice';
import { argumentFieldsOf, type ArgumentFields } from './argument-fields';
import type { FailedEdit } from './edits/failed-edits';
import type { NextView } from './next';
import { abridge, type Piece } from './pieces';
import { shortTargetText } from './row-text';
import { statusOf, type CallState, type Status } from './status';
import { verdictViewOf, type VerdictView } from './verdict-view';
import { resultSentence, schemaSentence, SOURCE_NAMES, statusText } from './wording';

export interface AttemptLink {
  readonly id: string;
  readonly retry: number;
  readonly status: Status;
  readonly statusText: string;
}

/** All that the detail view shows of one call. */
export interface CallDetail {
  readonly id: string;
  readonly tool: string;
  readonly target: string | undefined;
  readonly time: string | undefined;
  /** Where the call came from and what it cost, as far as that is known. */
  readonly facts: readonly (readonly [name: string, value: string])[];
  readonly status: Status;
  readonly statusText: string;
  /** What happened, and why. */
  readonly sentence: string;
  /** The result of a call that did not work, or the first problem of a refused one. */
  readonly error: readonly Piece[] | undefined;
  /** The line of a longer error that gives the cause. */
  readonly errorLine: string | undefined;
  /** The hint that Toolmend's hook gave the model after the call. */
  readonly hint?: string | undefined;
  /** True if the call is not in a history that commands could act on. */
  readonly isReadOnly?: boolean;
  readonly next: NextView | undefined;
  readonly reason: Reason | undefined;
  readonly advice: string | undefined;
  readonly edits: readonly FailedEdit[];
  readonly arguments: ArgumentFields | undefined;
  /** Whether the model got the retry message. */
  readonly wasTold: boolean;
  /** Limits on what the record can show. */
  readonly notes: readonly string[];
  /** The call's attempts, if it had more than one. */
  readonly chain: readonly AttemptLink[];
  readonly verdict: VerdictView;
  readonly raw: readonly Piece[];
  readonly input: readonly Piece[] | undefined;
  /** The result, unless it is an error. */
  readonly result: readonly Piece[] | undefined;
}

type Attempt = CallState & Pick<CallRecord, 'id' | 'retry'>;

export function detailOf(
  { record, schema }: RecordedCall,
  attempts: readonly Attempt[],
  edits: readonly FailedEdit[],
  next?: NextView,
): CallDetail {
  const reason = reasonOf(record);
  const verdict = verdictViewOf(record, schema);
  const target = findTarget(record.raw);
  const result = record.result ? abridge([{ text: record.result }]) : undefined;
  const sentences = [resultSentence(record), repeatSentence(record), schemaSentence(record)];
  const refusal = reason === 'refused' ? record.problems?.[0]?.message : undefined;
  const input = record.repairs.length > 0 ? inputOf(record) : undefined;
  return {
    id: record.id,
    tool: shorten(record.tool, 200),
    target: target && shortTargetText(target),
    time: knownTime(record.time),
    facts: factsOf(record),
    status: statusOf(record),
    statusText: statusText(record),
    sentence: shorten(sentences.filter(Boolean).join(' '), 600),
    error: refusal ? abridge([{ text: refusal }]) : reason && result,
    errorLine:
      record.fate !== 'withheld' && countOf(record.result?.trim() ?? '', '\n') > 1
        ? record.errorLine
        : undefined,
    next,
    reason,
    advice: reason && adviceOn(record, reason, verdict),
    edits,
    arguments: argumentFieldsOf(record),
    wasTold: !record.watched && !record.gaveUp,
    notes: notesOn(record),
    chain:
      attempts.length < 2
        ? []
        : attempts.map((it) => ({
            id: it.id,
            retry: it.retry,
            status: statusOf(it),
            statusText: statusText(it),
          })),
    verdict,
    raw: abridge([{ text: record.raw }]),
    input:
      input === undefined ? undefined : abridge([{ text: JSON.stringify(input, undefined, 2) }]),
    result: reason ? undefined : result,
  };
}

function adviceOn(record: CallRecord, reason: Reason, verdict: VerdictView): string {
  if (reason !== 'invalid-call' || record.watched)
    return adviceFor(reason, {
      ...record,
      refusal: refusalReason(record),
      wasJustRead: wasJustRead(record),
    });
  return verdict.strictErrors.length > 0
    ? "Turn on Toolmend's strict option, and such a call goes back to the model first."
    : 'Toolmend found nothing left to repair, so read the error text for the cause.';
}

function repeatSentence({ failedBefore, ranBefore }: CallRecord): string | undefined {
  const count = failedBefore ?? ranBefore;
  if (!count) return undefined;
  const times = count === 1 ? 'once' : plural(count, 'time');
  return `The same call had ${failedBefore ? 'failed' : 'been made'} ${times} since your last message.`;
}

function factsOf(record: CallRecord): [string, string][] {
  const { model, source, agent, endpoint, workspace, cost = {}, duration, log, subagent } = record;
  const { time, ended } = record;
  // This time may include waiting for the user or for other calls.
  const waited = knownTime(time) && ended && Date.parse(ended) - Date.parse(time);
  const costs = [
    cost.inputTokens && `${plural(cost.inputTokens, 'token')} in`,
    cost.cachedTokens && `${formatCount(cost.cachedTokens)} of them cached`,
    cost.outputTokens && `${plural(cost.outputTokens, 'token')} out`,
    cost.milliseconds && formatDuration(cost.milliseconds),
  ];
  return Object.entries({
    Model: model,
    // No agent is shown for the demo, which only borrows an agent's wording.
    Agent: source === 'demo' ? undefined : agent,
    'Sub-agent': subagent,
    Source: SOURCE_NAMES[source],
    [source === 'mcp' ? 'Server' : 'Endpoint']: endpoint,
    'Tool took': duration === undefined ? undefined : formatDuration(duration),
    'Result after':
      duration === undefined && waited && waited > 0 ? formatDuration(waited) : undefined,
    'Whole reply': costs.filter(Boolean).join(', '),
    Log: log && `${log.file}:${log.line}`,
    Workspace: workspace,
  }).flatMap(([name, value]) => (value ? [[name, shorten(value, 500)]] : []));
}

const RAW_NOTES = {
  parsed: "The arguments were already parsed, so this is not the model's own text.",
  lost: 'The log has {} in place of text that is not JSON, so what the model sent is lost. To see it, use a Toolmend endpoint.',
  cut: 'The model sent text that was not JSON, and the log kept only its start.',
};

const SCHEMA_NOTES: Record<SchemaOrigin, string> = {
  log: 'Checked against the schema in the log.',
  request: 'Checked against the schema that a request in this window had for the tool.',
  editor:
    'Checked against the schema that the editor listed for the tool, which can differ from what the model saw.',
  'mcp-cache': "Checked against the schema in the agent's cache of MCP tools.",
  snapshot:
    "Checked against Toolmend's snapshot of the agent's built-in tools, which may be out of date.",
};

function notesOn({ rawState, schemaOrigin, masked, reason }: CallRecord): string[] {
  return [
    reason && shorten(reason, 1000),
    rawState && RAW_NOTES[rawState],
    schemaOrigin && SCHEMA_NOTES[schemaOrigin],
    masked && 'Keys or tokens in this call were masked when it was recorded or exported.',
  ].filter((note) => typeof note === 'string');
}
