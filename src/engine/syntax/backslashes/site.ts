import type { SentString } from '../sent-string';
import type { InnerLiteral } from './inner-literals';

/**
 * What a backslash most likely is: a JSON `escape`, part of the `text`, or `either`. Before a
 * character that JSON does not escape, `either` means that it could also be surplus, or another
 * language's escape.
 */
export type Meaning = 'escape' | 'text' | 'either';

/** A backslash and its surroundings. */
export interface Site {
  readonly at: number;
  readonly next: string;
  readonly before: string;
  /** What follows `next`. */
  readonly after: string;
  readonly literal: InnerLiteral | undefined;
  readonly facts: StringFacts;
}

/** Facts about a whole string, each computed when it is first needed. */
export class StringFacts {
  private readonly known = new Map<RegExp, boolean>();

  constructor(
    readonly string: SentString,
    /** What the field holds, judging by its name. */
    readonly role: 'path' | 'pattern' | 'command' | undefined,
  ) {}

  has(pattern: RegExp): boolean {
    const found = this.known.get(pattern) ?? pattern.test(this.string.body);
    this.known.set(pattern, found);
    return found;
  }
}
