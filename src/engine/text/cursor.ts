import { enforceRepairCount } from '../limits';
import type { Place } from '../place';
import { isEnabled } from '../policy';
import { Refusal } from '../refusal/refusal';
import type { Guide } from '../schema/guide';
import type { CheckOptions, Defect, Repair, RepairKind, TextEdit } from '../types';

export interface TextContext {
  readonly toolName: string;
  readonly options: CheckOptions;
  readonly guide: Guide;
}

/** A position in text that is not JSON, and the edits so far that would make it JSON. */
export class Cursor {
  at = 0;
  readonly repairs: Repair[] = [];
  /** The closing bracket of each container that is open, innermost last. */
  readonly closers: string[] = [];
  /** Where closing brackets that close nothing were dropped. */
  readonly strays: number[] = [];
  /** The first sound string that looks like a Windows path whose backslashes were decoded. */
  decodedPath: Place | undefined;
  private readonly kinds = new Set<RepairKind>();

  constructor(
    readonly text: string,
    readonly context: TextContext,
  ) {}

  /** Empty at the end of the text. */
  get char(): string {
    return this.text.charAt(this.at);
  }

  /** What a sticky expression matches here, or the empty string. */
  peek(pattern: RegExp, at = this.at): string {
    pattern.lastIndex = at;
    return pattern.test(this.text) ? this.text.slice(at, pattern.lastIndex) : '';
  }

  has(...kinds: RepairKind[]): boolean {
    return kinds.some((kind) => this.kinds.has(kind));
  }

  /** Records an edit, or gives up if its rule is switched off. */
  record(kind: RepairKind, place: Place, reason: string, edit: TextEdit): void {
    enforceRepairCount(this.repairs.push({ kind, path: place.path, reason, edit }));
    this.kinds.add(kind);
    if (isEnabled(kind, this.context.options)) return;
    if (kind === 'missing-brace' || kind === 'completed-truncation') {
      throw this.truncated(place, 'before it is closed');
    }
    const complaint = 'The text is not strict JSON here';
    throw kind === 'invalid-escape' || kind === 'control-character'
      ? this.illegal(place, complaint, edit.start)
      : this.malformed(place, complaint, edit.start);
  }

  /** Replaces the next `length` characters and moves past them. */
  replace(kind: RepairKind, place: Place, reason: string, length: number, text = ''): void {
    this.record(kind, place, reason, { start: this.at, end: this.at + length, text });
    this.at += length;
  }

  malformed(place: Place, complaint: string, offset = this.at): Refusal {
    return this.refusal('malformed', place, complaint, offset);
  }

  illegal(place: Place, complaint: string, offset = this.at): Refusal {
    return this.refusal('illegal-characters', place, complaint, offset);
  }

  /** `where` completes "The text ends …". */
  truncated(place: Place, where: string, alsoIllegal = false): Refusal {
    const illegal = alsoIllegal || this.has('invalid-escape', 'control-character');
    const defect = illegal ? 'truncated-and-illegal' : 'truncated';
    return this.refusal(defect, place, `The text ends ${where}`, this.text.length);
  }

  private refusal(defect: Defect, place: Place, complaint: string, offset: number): Refusal {
    const field = place.path === '' ? '' : `in "${place.path}", `;
    const message = `${complaint} (${field}at character ${offset}).`;
    return new Refusal([{ kind: 'syntax', path: place.path, message, offset }], defect);
  }
}
