import type { Tool } from '../engine/types';
import { pathOf, searchesOf } from '../tools/edits';
import { isCommand, onlyReads, runsInBackground } from '../tools/effects';
import { asObject } from '../util/fields';
import { hashOf } from '../util/hash';
import { canonicalJson, jsonEqual } from '../util/json';
import { findNearest, withoutLineNumbers } from '../util/nearest-text';
import { shorten } from '../util/text';
import type { ToolCall } from '../model/conversation';

/** How often a call may fail before it is held back. */
const MAX_FAILURES = 2;
/** The failure limit for a missing path while a program that could create it may be running. */
const MAX_FAILURES_WHILE_WAITING = 10;
const MAX_ERROR_LENGTH = 500;
const MAX_NEAREST_LENGTH = 2000;

/** The failures that persist until another call changes something. */
const LASTING = new Set<string | undefined>([
  'edit-not-found',
  'edit-not-unique',
  'not-read-first',
  'path-not-found',
  'path-not-absolute',
  'already-exists',
  'changed-since-read',
  'invalid-call',
  'unknown-tool',
]);

/** An earlier call of the conversation, with its result. */
export interface PastCall extends ToolCall {
  readonly result: string;
  /** Why the call failed, or undefined if it did not. */
  readonly cause: string | undefined;
  /** True if the call came after the user's last message. Text beside a result counts as one. */
  readonly isSinceUser: boolean;
}

export interface Repetition {
  /** How often the same call has failed since the user's last message. */
  readonly failedBefore?: number;
  /** If the call has not failed, how often it was made since then with no change in between. */
  readonly ranBefore?: number;
  /** What to tell the model, if the call is to be held back. */
  readonly message?: string;
  /** True if the model has already insisted once and the call failed again. */
  readonly isHopeless?: boolean;
}

/**
 * The state of a call that was bound to fail: the model was asked, or it insisted and the call was
 * let through.
 */
export type Hold = 'asked' | 'passed';

const keyOf = ({ name, input }: ToolCall): string => `${name} ${canonicalJson(input)}`;

/**
 * Finds the calls that repeat an earlier one, and among them those that are bound to fail again.
 */
export class LoopDetector {
  private readonly recent: readonly PastCall[];

  /** @param holds The holds since the user's last message. The detector adds to this map. */
  constructor(
    private readonly past: readonly PastCall[],
    private readonly holds: Map<string, Hold>,
    private readonly tools: readonly Tool[],
  ) {
    this.recent = past
      .filter(({ isSinceUser }) => isSinceUser)
      .map((it) => withoutDefaults(it, tools));
  }

  /** @param before The earlier calls of the same reply, which would run first. */
  check(
    sent: ToolCall,
    before: readonly ToolCall[],
    { mayHold, mayAsk }: { readonly mayHold: boolean; readonly mayAsk: boolean },
  ): Repetition | undefined {
    const call = withoutDefaults(sent, this.tools);
    const candidates = this.recent.filter(
      ({ name, cause }) => name === call.name && cause && cause !== 'declined',
    );
    const failures = candidates.filter(({ input }) => jsonEqual(input, call.input));
    const last = failures.at(-1);
    if (!last) return this.polling(call, before);
    const failedBefore = failures.length;
    const [first] = mayHold ? this.futileTries(last, failures, before) : [];
    if (!first) return { failedBefore };
    const key = hashOf(`${this.recent.indexOf(first)} ${keyOf(call)}`);
    const hold = this.holds.get(key);
    const isHopeless = hold === 'passed';
    const isHeld = isHopeless || (hold === undefined && mayAsk);
    if (!isHopeless) this.holds.set(key, isHeld ? 'asked' : 'passed');
    if (!isHeld) return { failedBefore };
    return { failedBefore, message: this.messageAbout(last, failedBefore, isHopeless), isHopeless };
  }

  /**
   * Detects polling. Rerunning tests after an edit is ordinary work, so a change resets the count.
   */
  private polling(call: ToolCall, before: readonly ToolCall[]): Repetition | undefined {
    const isSame = ({ name, input }: ToolCall): boolean =>
      name === call.name && jsonEqual(input, call.input);
    // A command between two polls is usually a `sleep`, so it does not count as a change.
    const isChange = (other: ToolCall): boolean =>
      !onlyReads(other.name) && !isCommand(other.input) && !isSame(other);
    const change = this.recent.findLastIndex((it) => mayHaveActed(it) && isChange(it));
    const ranBefore = this.recent.slice(change + 1).filter((it) => !it.cause && isSame(it)).length;
    return ranBefore > 0 && !before.some(isChange) ? { ranBefore } : undefined;
  }

  /** Returns the failures since which nothing has changed, if there are enough of them. */
  private futileTries(
    last: PastCall,
    failures: readonly PastCall[],
    before: readonly ToolCall[],
  ): PastCall[] {
    if (!LASTING.has(last.cause) || isCommand(last.input)) return [];
    let tries: PastCall[] = [];
    // Tracks what each read has returned since the first failure. The same result is no change.
    const seen = new Map<string, string>();
    for (const call of this.recent.slice(this.recent.indexOf(failures[0] ?? last))) {
      if (failures.includes(call)) {
        if (LASTING.has(call.cause)) tries.push(call);
      } else if (call.cause === 'declined' || mayHaveActed(call)) {
        if (seen.get(keyOf(call)) !== call.result) tries = [];
        if (onlyReads(call.name)) seen.set(keyOf(call), call.result);
      }
    }
    if (!before.every((it) => seen.has(keyOf(withoutDefaults(it, this.tools))))) return [];
    const mayBeWaiting =
      last.cause === 'path-not-found' &&
      this.past.some((it) => (it.isSinceUser && isCommand(it.input)) || runsInBackground(it.input));
    return tries.length >= (mayBeWaiting ? MAX_FAILURES_WHILE_WAITING : MAX_FAILURES) ? tries : [];
  }

  private messageAbout(failure: PastCall, count: number, isHopeless: boolean): string {
    return [
      `The call to ${failure.name} was not run: the same call has failed ${count} times, and nothing has changed since. Its error was:`,
      shorten(failure.result, MAX_ERROR_LENGTH),
      ...(failure.cause === 'edit-not-found' ? this.nearestText(failure) : []),
      'Correct it, take another way, or tell the user what stands in the way.',
      isHopeless
        ? 'Do not send it again as it is.'
        : 'If you have reason to think that it works now, send it again unchanged, and it will run once more.',
    ].join('\n');
  }

  /**
   * Finds the text most like a failed edit's search text. It uses only results that the model has
   * already seen, so it reveals nothing that the model may not read.
   */
  private nearestText({ input }: PastCall): string[] {
    for (const { path, text } of searchesOf(input)) {
      const reads = this.past.filter(
        (it) => !it.cause && onlyReads(it.name) && pathOf(it.input) === path,
      );
      for (const { result } of reads.toReversed()) {
        const file = withoutLineNumbers(result).text;
        // This edit is not the one that failed, or the file has changed since it was read.
        if (file.includes(text)) break;
        const nearest = findNearest(text, file);
        if (nearest)
          return [
            'The nearest text in the file, as you read it earlier, is:',
            shorten(nearest.text, MAX_NEAREST_LENGTH),
          ];
      }
    }
    return ['Read the file again, and copy the text exactly.'];
  }
}

/** Removes default values, which Claude Code fills in when it writes a call into its history. */
function withoutDefaults<T extends ToolCall>(call: T, tools: readonly Tool[]): T {
  const fields = asObject(
    asObject(tools.find(({ name }) => name === call.name)?.inputSchema).properties,
  );
  const given = Object.entries(call.input).filter(
    ([key, value]) => !jsonEqual(value, asObject(fields[key]).default),
  );
  return { ...call, input: Object.fromEntries(given) };
}

/** Whether a call may have changed something, as even a failed command or multi-edit can. */
function mayHaveActed({ cause, input }: PastCall): boolean {
  return (
    cause !== 'declined' &&
    (!LASTING.has(cause) || isCommand(input) || searchesOf(input).length > 1)
  );
}
