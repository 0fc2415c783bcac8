import type { AgentWording } from '../agents/wordings';
import type { CallRecord } from '../model/call';
import { commandOfRecord } from '../model/command';
import { withExcerpt } from '../model/excerpt';
import { isFailure } from '../model/reason';
import { endingOf, type CallResult, type Cause, type Fate } from '../model/result';
import { commandOf, type Summary } from '../model/summary';
import { agentsFor, bareOutputOf, type Called } from './bare-output';
import { explainFailure, findHiddenFailure } from './explain-command';
import { explainToolError, firstLineOf, runsCode } from './explain-tool';
import { readsLikeError } from './likely-failure';
import { Output } from './output';

/** A quick filter: output that matches none of these words needs no closer look. */
const MAY_HAVE_FAILED =
  /err|fail|fatal|not? |n't|denied|unable|unknown|unrecog|invalid|illegal|expect|log(?:in|ged)|missing|panic|exception|conflict|reject|exists|usage|bad |curl: |\*\*\*|^\S+: |\.go:\d|\.py:\d|reformat|\[warn|Diff in|[✖×✘]|Segm|TypeScript Compiler|[\u4e00-\u9fff]/im;
/** Matches shell syntax that can hide a failure. Without it, the exit code is reliable. */
const MAY_MASK = /[|;\n]|[^&>]&(?![&>])|\$\(/;
const MAY_BE_ERROR = /error|exception|traceback/i;
/** The causes that, for a command, only the agent can report. */
const AGENTS_OWN = new Set<Cause | undefined>(['timeout', 'edit-not-found', 'edit-not-unique']);

/**
 * Returns the result with its real cause and error line. The stored cause is kept only if the text
 * reveals none.
 */
export function diagnose<T extends CallResult>(of: CallRecord | Summary, result: T): T {
  const call = { tool: of.tool, agent: result.agent ?? of.agent };
  const commandOfCall = (): string | undefined =>
    'raw' in of ? commandOfRecord(of) : commandOf(of);
  const { fate } = result;
  if (fate === 'withheld')
    return { ...result, errorLine: firstLineOf(new Output(complaintOf(of, result))) };
  if (fate === 'unknown') return withLikelyCause(of, call, result, commandOfCall);
  if (result.result === undefined || (fate !== 'ran' && fate !== 'failed' && fate !== 'rejected'))
    return result;
  // A file that a script wrote may have a result of any length.
  const text = withExcerpt(result).result ?? '';
  if (fate === 'ran') {
    const command = commandOfCall();
    if (command === undefined || !MAY_MASK.test(command) || !MAY_HAVE_FAILED.test(text))
      return result;
    const failure = findHiddenFailure(command, bareOutputOf(call, text).text);
    return failure ? { ...result, ...failure, hidden: true } : result;
  }
  const bare = bareOutputOf(call, text, result.exitCode);
  const worded = wordedCause(call, fate, text);
  const own = [worded, result.cause].find((it) => AGENTS_OWN.has(it));
  const command = fate === 'failed' && !own ? commandOfCall() : undefined;
  const isVague = !worded || worded === 'command-failed';
  const ofCommand = command === undefined ? undefined : explainFailure(command, bare);
  // Only the agent's own words can say why it did not start a command.
  if (ofCommand && (isVague || ofCommand.cause !== 'other')) return { ...result, ...ofCommand };
  // A test that a tool has run may quote any error.
  const explained =
    fate === 'failed' && !own && (isVague || runsCode(call.tool))
      ? explainToolError(call.tool, bare.text)
      : undefined;
  if (explained && (isVague ? explained.cause !== 'other' : explained.cause === 'check-failed'))
    return { ...result, ...explained };
  const cause = (isVague ? undefined : worded) ?? result.cause;
  const errorLine =
    (isVague ? explained?.errorLine : undefined) ?? wordedLine(call, bare.text, cause);
  return { ...result, ...endingOf(fate, cause), errorLine };
}

/** Adds a likely cause. The fate stays unknown, so any source with an error flag overrules it. */
function withLikelyCause<T extends CallResult>(
  of: CallRecord | Summary,
  call: Called,
  result: T,
  commandOfCall: () => string | undefined,
): T {
  const text = withExcerpt(result).result;
  if (!text || !MAY_BE_ERROR.test(text)) return result;
  const isCommand = commandOfCall() !== undefined;
  if (!readsLikeError(bareOutputOf(call, text).text, isCommand)) return result;
  const failed = diagnose(of, { ...result, ...endingOf('failed') });
  return isFailure(failed.cause) ? { ...failed, fate: 'unknown' } : result;
}

/** Returns Toolmend's reason for holding a call back. */
function complaintOf(of: CallRecord | Summary, { result }: CallResult): string {
  return result ?? ('raw' in of ? of.problems?.[0]?.message : undefined) ?? '';
}

/** Reads the cause from the text, using the agents' current wordings. */
function wordedCause({ tool, agent }: Called, fate: Fate, text: string): Cause | undefined {
  for (const { readResult } of agentsFor(agent)) {
    const read = readResult({ tool, text, isError: true });
    if (read.fate === fate && read.cause && read.cause !== 'other') return read.cause;
  }
  return undefined;
}

/**
 * Finds the line that has the agent's words for this cause, as an edit's report may have several.
 */
function wordedLine(
  { tool, agent }: Called,
  text: string,
  cause: Cause | undefined,
): string | undefined {
  const output = new Output(text);
  const [{ readResult }] = agentsFor(agent) as [AgentWording];
  const test = (line: string): boolean =>
    readResult({ tool, text: line, isError: true }).cause === cause;
  const isReport = output.lines.length > 1 && cause !== 'invalid-call';
  return (isReport ? output.firstLineLike({ test }) : undefined) ?? firstLineOf(output);
}
