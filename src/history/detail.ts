import { shorten } from '../engine/words';
import { findingsOf, inputOf, type Findings } from './findings';
import { abridge, type Piece } from './pieces';
import type { Call, CallRecord, SchemaOrigin } from './record';
import { SOURCE_NAMES, statusOf, toneOf, verdictSentence, type Tone } from './wording';

export interface StoryStep {
  readonly id: string;
  readonly retry: number;
  readonly tone: Tone;
  readonly status: string;
}

/** All that the detail view shows of one call. */
export interface CallDetail {
  readonly id: string;
  readonly tool: string;
  readonly model: string;
  readonly source: string;
  readonly time: string;
  readonly workspace: string | undefined;
  readonly tone: Tone;
  readonly status: string;
  readonly sentence: string;
  /** Whether the model got the retry message. */
  readonly wasTold: boolean;
  /** Limits on what the record can show. */
  readonly notes: readonly string[];
  /** The call's attempts, if it had more than one. */
  readonly story: readonly StoryStep[];
  readonly findings: Findings;
  readonly raw: readonly Piece[];
  readonly input: readonly Piece[] | undefined;
  readonly result: string | undefined;
}

type Attempt = Pick<CallRecord, 'id' | 'retry' | 'outcome' | 'fate' | 'watched'>;

export function detailOf({ record, schema }: Call, attempts: readonly Attempt[]): CallDetail {
  const input = record.repairs.length > 0 ? inputOf(record) : undefined;
  return {
    id: record.id,
    tool: shorten(record.tool, 200),
    model: shorten(record.model, 200),
    source: SOURCE_NAMES[record.source],
    time: record.time,
    workspace: record.workspace,
    tone: toneOf(record),
    status: statusOf(record),
    sentence: shorten(verdictSentence(record), 400),
    wasTold: !record.watched && !record.gaveUp,
    notes: notesOn(record),
    story:
      attempts.length < 2
        ? []
        : attempts.map((it) => ({
            id: it.id,
            retry: it.retry,
            tone: toneOf(it),
            status: statusOf(it),
          })),
    findings: findingsOf(record, schema),
    raw: abridge([{ text: record.raw }]),
    input:
      input === undefined ? undefined : abridge([{ text: JSON.stringify(input, undefined, 2) }]),
    result: record.result,
  };
}

const RAW_NOTES = {
  parsed: "The arguments were already parsed, so this is not the model's own text.",
  lost: 'Copilot logs {} in place of text that is not JSON, so what the model sent is lost. To see it, use a Toolmend endpoint.',
  cut: 'The model sent text that was not JSON, and the log kept only its start.',
};

const SCHEMA_NOTES: Record<SchemaOrigin, string> = {
  log: 'Checked against the schema in the log.',
  request: 'Checked against the schema that a request in this window had for the tool.',
  editor:
    'Checked against the schema that the editor listed for the tool, which can differ from what the model saw.',
  'mcp-cache': "Checked against the schema in the Copilot runtime's MCP cache.",
  snapshot:
    "Checked against Toolmend's snapshot of Copilot's built-in tools, which may be out of date.",
};

function notesOn({ rawState, schemaOrigin, masked }: CallRecord): string[] {
  return [
    rawState && RAW_NOTES[rawState],
    schemaOrigin && SCHEMA_NOTES[schemaOrigin],
    masked && 'Keys or tokens in this call were masked when it was exported.',
  ].filter((note) => typeof note === 'string');
}
