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

/** Most output has none of these, and then needs no closer look. */
const MAY_HAVE_FAILED =
  /err|fail|fatal|not? |n't|denied|unable|unknown|unrecog|invalid|illegal|expect|log(?:in|ged)|missing|panic|exception|conflict|reject|exists|usage|bad |curl: |\*\*\*|^\S+: |\.go:\d|\.py:\d|reformat|\[warn|Diff in|[✖×✘]|Segm|TypeScript Compiler|[\u4e00-\u9fff]/im;
/** Without one of these, a command's exit code is its only program's. */
const MAY_MASK = /[|;\n]|[^&>]&(?![&>])|\$\(/;
const MAY_BE_ERROR = /error|exception|traceback/i;
/** For a command, only the agent can tell of these. */
const AGENTS_OWN = new Set<Cause | undefined>(['timeout', 'edit-not-found', 'edit-not-unique']);

/** The result with its real cause, and the line that gives it. The stored cause counts only where the text says nothing. */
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
  if (command !== undefined) return { ...result, ...explainFailure(command, bare) };
  const isVague = !worded || worded === 'command-failed';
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

/** The fate stays unknown, so any source that has a flag overrules this. */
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

/** What Toolmend had against a call that it held back. */
function complaintOf(of: CallRecord | Summary, { result }: CallResult): string {
  return result ?? ('raw' in of ? of.problems?.[0]?.message : undefined) ?? '';
}

/** What today's knowledge of the agents makes of the text. */
function wordedCause({ tool, agent }: Called, fate: Fate, text: string): Cause | undefined {
  for (const { readResult } of agentsFor(agent)) {
    const read = readResult({ tool, text, isError: true });
    if (read.fate === fate && read.cause && read.cause !== 'other') return read.cause;
  }
  return undefined;
}

/** An edit's report may have several lines, of which one has the agent's words for this cause. */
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
