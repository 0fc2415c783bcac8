import { listOf, plural, quoteComplaint, shorten } from '../engine/words';
import type { CheckedCall } from './check-call';
import type { ReplyEnd } from './reply';

const SEE_PANEL = 'Open the Toolmend panel to see what the model sent.';

/** The round ended without calls that could be forwarded. */
export class RoundError extends Error {}

/** The chat renders errors as Markdown, so only the harmless characters of a name are kept. */
function plain(name: string): string {
  return `\`${shorten(name, 60).replace(/[^\p{L}\d_$.[\]-]/gu, '?')}\``;
}

function describe({ tool, verdict }: CheckedCall): string {
  const name = plain(tool.name);
  if (verdict.outcome !== 'refused') return name;
  if (verdict.problems[0]?.kind === 'unknown-tool') return `${name} (no such tool)`;
  const paths = [...new Set(verdict.problems.map(({ path }) => path))].filter(Boolean);
  const fields = listOf(paths.slice(0, 6).map(plain), 'and');
  if (!verdict.defect) return `${name} (wrong or missing: ${fields || 'the arguments'})`;
  const cause = verdict.defect.startsWith('truncated') ? 'cut off' : 'not valid JSON';
  return `${name} (${cause}${fields && ` in ${fields}`})`;
}

function describeAll(calls: readonly CheckedCall[]): string {
  return listOf([...new Set(calls.map(describe))].slice(0, 5), 'and');
}

export function gaveUp(refused: readonly CheckedCall[], attempts: number): RoundError {
  return new RoundError(
    `Toolmend did not run the model's call to ${describeAll(refused)}, which was still wrong after ${plural(attempts, 'attempt')}. ${SEE_PANEL}`,
  );
}

export function notForwarded(unparsed: readonly CheckedCall[]): string {
  return `The model's call to ${describeAll(unparsed)} could not be passed on, and Toolmend's observe mode neither repairs nor retries. ${SEE_PANEL}`;
}

export function nothingUsable(
  { isCallLost, complaint, cutOff }: ReplyEnd,
  attempts: number,
): RoundError {
  const tried = `after ${plural(attempts, 'attempt')}`;
  if (isCallLost) {
    return new RoundError(
      `The server could not read its own model's tool call, ${tried}. Try another model, or update the server.${quoteComplaint(complaint)}`,
    );
  }
  const advice = cutOff
    ? "It ended early: the server's output limit or content filter may have stopped it."
    : 'Try again, or try another model.';
  return new RoundError(`The model's reply was empty, ${tried}. ${advice}`);
}
