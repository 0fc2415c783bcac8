import type { JsonPath } from '../json-path';
import type { RepairKind } from '../kinds';
import { enforceRepairCount } from '../limits';
import { isEnabled } from '../policy';
import type { Ambiguity } from '../refusal/ambiguity';
import { Refusal } from '../refusal/refusal';
import type { SchemaLookup } from '../schema/lookup';
import type { CheckOptions, Defect, Repair, TextEdit } from '../types';
import { hasControlCharacter, hasInvalidEscape } from './escapes';
import type { SentString } from './sent-string';

/** How many keys to look back through. Without a limit, the search would take quadratic time. */
const MAX_KEYS = 100;

export interface TextContext {
  readonly toolName: string;
  readonly options: CheckOptions;
  readonly lookup: SchemaLookup;
}

/** A position in text that is not JSON, and the edits so far that would make it JSON. */
export class Cursor {
  at = 0;
  readonly repairs: Repair[] = [];
  /** The closing bracket of each container that is open, innermost last. */
  readonly closers: string[] = [];
  /** The offsets at which unmatched closing brackets were dropped. */
  readonly strays: number[] = [];
  /** The string values whose repair waits for the end of the object. */
  readonly strings: SentString[] = [];
  /** The keys so far of each object that is open, by its depth. */
  readonly keys: string[][] = [];
  private lastQuoteAt: number | undefined;

  constructor(
    readonly text: string,
    readonly context: TextContext,
  ) {}

  /** The current character, or an empty string at the end of the text. */
  get char(): string {
    return this.text.charAt(this.at);
  }

  /** True only if the caller allows completing cut text, which risks writing half a file. */
  get mayComplete(): boolean {
    return this.context.options.truncation === 'complete';
  }

  get lastQuote(): number {
    return (this.lastQuoteAt ??= this.text.lastIndexOf('"'));
  }

  /** Whether the open object at `path` has this field in its schema, and has not given it yet. */
  awaits(path: JsonPath, key: string): boolean {
    return (
      this.context.lookup.declares(path, key) &&
      !this.keys[path.depth]?.slice(-MAX_KEYS).includes(key)
    );
  }

  /** What a sticky expression matches here, or the empty string. */
  peek(pattern: RegExp, at = this.at): string {
    pattern.lastIndex = at;
    return pattern.test(this.text) ? this.text.slice(at, pattern.lastIndex) : '';
  }

  /** Records an edit, or gives up if its rule is switched off. */
  record(kind: RepairKind, path: JsonPath, reason: string, edit: TextEdit): void {
    enforceRepairCount(this.repairs.push({ kind, path: path.text, reason, edit }));
    if (isEnabled(kind, this.context.options)) return;
    if (kind === 'missing-brace' || kind === 'completed-truncation') {
      throw this.truncated(path, 'before it is closed');
    }
    const complaint = 'The text is not strict JSON here';
    throw kind === 'invalid-escape' || kind === 'control-character'
      ? this.illegal(path, complaint, edit.start)
      : this.malformed(path, complaint, edit.start);
  }

  /** Replaces the next `length` characters and moves past them. */
  replace(kind: RepairKind, path: JsonPath, reason: string, length: number, text = ''): void {
    this.record(kind, path, reason, { start: this.at, end: this.at + length, text });
    this.at += length;
  }

  malformed(path: JsonPath, complaint: string, offset = this.at): Refusal {
    return this.refusal('malformed', path, complaint, offset);
  }

  illegal(path: JsonPath, complaint: string, offset = this.at): Refusal {
    return this.refusal('illegal-characters', path, complaint, offset);
  }

  /** Builds the refusal for truncated text. `where` completes "The text ends …". */
  truncated(path: JsonPath, where: string, alsoIllegal = false): Refusal {
    const illegal =
      alsoIllegal ||
      this.strings.some(
        ({ body, style }) => hasControlCharacter(body) || hasInvalidEscape(body, style.open),
      );
    const defect = illegal ? 'truncated-and-illegal' : 'truncated';
    return this.refusal(defect, path, `The text ends ${where}`, this.text.length);
  }

  /** Builds the refusal for a place that can be read in two ways. */
  ambiguous(
    defect: Defect,
    path: JsonPath,
    offset: number,
    { complaint, advice }: Ambiguity,
  ): Refusal {
    return this.refusal(defect, path, complaint, offset, ` ${advice}`);
  }

  private refusal(
    defect: Defect,
    path: JsonPath,
    complaint: string,
    offset: number,
    advice = '',
  ): Refusal {
    const field = path.text === '' ? '' : `in "${path.text}", `;
    const message = `${complaint} (${field}at character ${offset}).${advice}`;
    return new Refusal([{ kind: 'syntax', path: path.text, message, offset }], defect);
  }
}
