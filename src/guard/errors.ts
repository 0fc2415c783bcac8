import type { ReplyEnd } from '../model/reply';
import { pathOf } from '../tools/edits';
import { listOf, plural, shorten } from '../util/text';
import type { CheckedCall } from './check-call';
import type { RoundCall } from './round-call';
import { RoundError } from './round-error';
import { explainLoss, explainStop } from './stops';

/** Formats a name with only harmless characters, because the chat renders errors as Markdown. */
function plain(name: string): string {
  return `\`${shorten(name, 60).replace(/[^\p{L}\d_$.[\]-]/gu, '?')}\``;
}

function describe({ tool, verdict }: CheckedCall): string {
  const name = plain(tool.name);
  if (verdict.outcome !== 'refused') {
    const path = pathOf(verdict.input);
    return path ? `${name} (${plain(path.split(/[/\\]/).at(-1) ?? '')})` : name;
  }
  const [first] = verdict.problems;
  if (first?.kind === 'unknown-tool') return `${name} (no such tool)`;
  if (first?.kind === 'limit') return `${name} (${first.message.replace(/^The|\.$/g, '').trim()})`;
  const paths = [...new Set(verdict.problems.map(({ path }) => path))].filter(Boolean);
  const fields = listOf(paths.slice(0, 6).map(plain), 'and');
  if (!verdict.defect) return `${name} (wrong or missing: ${fields || 'the arguments'})`;
  const cause = verdict.defect.startsWith('truncated') ? 'cut off' : 'not valid JSON';
  return `${name} (${cause}${fields && ` in ${fields}`})`;
}

function describeAll(calls: readonly CheckedCall[]): string {
  return listOf([...new Set(calls.map(describe))].slice(0, 5), 'and');
}

export function gaveUp(stopped: readonly RoundCall[], attempts: number, advice = ''): RoundError {
  const refused = stopped.filter(({ verdict }) => verdict.outcome === 'refused');
  if (refused.length === 0 && stopped.every(({ repetition }) => !repetition?.message))
    return new RoundError(
      `${notRun(stopped)} It gave no answer when asked about it. ${advice}`.trim(),
    );
  const action =
    refused.length > 0
      ? `did not run the model's call to ${describeAll(refused)}, which was still wrong after ${plural(attempts, 'attempt')}.`
      : `ended the request: the model kept sending the same call to ${describeAll(stopped)}, which had already failed and would fail again.`;
  return new RoundError(`Toolmend ${action} ${advice}`.trim(), `It ${action} ${advice}`.trim());
}

export function notForwarded(unparsed: readonly CheckedCall[], advice = ''): RoundError {
  const message = `The model's call to ${describeAll(unparsed)} could not be passed on, and Toolmend's observe mode neither repairs nor retries.`;
  return new RoundError(`${message} ${advice}`.trim());
}

export function notRun(stopped: readonly RoundCall[]): string {
  const named = stopped.filter(({ tool }) => tool.name !== '');
  const call = named.length > 0 ? `call to ${describeAll(named)}` : 'tool call';
  return `The model's ${call} did not run, and the model has not sent it again.`;
}

export function lostCall(end: ReplyEnd, attempts: number): RoundError {
  return new RoundError(
    `The model's tool call did not run, after ${plural(attempts, 'attempt')}. ${explainLoss(end)}`,
  );
}

export function emptyReply(end: ReplyEnd, attempts: number): RoundError {
  const advice = explainStop(end) ?? 'Try again, or try another model.';
  return new RoundError(
    `The model's reply was empty, after ${plural(attempts, 'attempt')}. ${advice}`,
  );
}
