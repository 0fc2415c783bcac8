import type { Failure } from '../../diagnose/problems';
import { knownTime } from '../../model/call';
import { isFailure, kindOf, reasonOf, type Kind } from '../../model/reason';
import { isLikely } from '../../model/result';
import type { Summary } from '../../model/summary';
import { shorten } from '../../util/text';
import { REASONS } from '../causes';
import { resultWordOf, type ResultWord } from '../results';
import type { InspectorData } from './data';
import { costsOf } from './selection';

const MAX_TEXT_LENGTH = 160;

export interface CallRow {
  readonly id: string;
  readonly chat: string;
  readonly time: number | undefined;
  readonly tool: string;
  readonly text: string | undefined;
  readonly result: ResultWord;
  /** The cause in a few words. Undefined if the result already says it. */
  readonly cause: string | undefined;
  readonly kind: Kind | undefined;
  readonly errorLine: string | undefined;
  /** Times in milliseconds. The model's time covers its whole reply. */
  readonly modelTime: number | undefined;
  readonly toolTime: number | undefined;
  /** For a failure: how many calls later the agent recovered. */
  readonly recoveredAfter: number | undefined;
}

const brief = (text: string | undefined): string | undefined =>
  text && shorten(text.slice(0, 1000).replace(/\s+/g, ' '), MAX_TEXT_LENGTH);

/** Strips the workspace prefix, which agents put before nearly every path and command. */
function withoutFolder(text: string | undefined, folder = ''): string | undefined {
  const start = [`${folder}/`, `${folder}\\`, `cd ${folder} && `].find(
    (it) => folder !== '' && text?.startsWith(it),
  );
  return text?.slice(start?.length);
}

export function callRowOf(
  call: Summary,
  chat: string,
  failure: Failure | undefined,
  data: InspectorData,
): CallRow {
  const reason = reasonOf(call);
  const cause = reason && reason !== 'other' ? REASONS[reason].name : undefined;
  return {
    id: call.id,
    chat,
    time: knownTime(call.time),
    tool: shorten(call.tool, 60),
    text: brief(withoutFolder(data.textOf(call), call.workspace)),
    result: resultWordOf(call),
    cause: isLikely(call)
      ? `likely ${cause ?? 'failed'}`
      : call.hidden
        ? `${cause} (from output)`
        : (cause ?? (call.warnings ? 'looks damaged' : undefined)),
    kind: isFailure(reason) ? kindOf(reason) : undefined,
    errorLine: brief(call.errorLine),
    modelTime: call.cost?.milliseconds,
    toolTime: costsOf(data).toolTimeOf(call),
    recoveredAfter: failure?.recovery && failure.recovery.between.length + 1,
  };
}
