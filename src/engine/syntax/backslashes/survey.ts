import { holdsCommand, holdsPattern, soundsLikePath } from '../../policy';
import type { CheckOptions } from '../../types';
import { escapesIn, isLegalEscape } from '../escapes';
import type { SentString } from '../sent-string';
import { literalsIn, type InnerLiteral } from './inner-literals';
import { isAlwaysText, meaningOfInvalid } from './invalid-escapes';
import { meaningOfEscape } from './json-escapes';
import { StringFacts, type Meaning } from './site';
import { isBarePath } from './windows-paths';

export interface Backslash {
  /** The backslash's offset in the string's body. */
  readonly at: number;
  readonly next: string;
  /** Whether JSON, or the string's own kind of quotes, has this escape. */
  readonly isLegal: boolean;
  readonly meaning: Meaning;
}

/** The likely meaning of each of a string's backslashes, judged individually. */
export interface Survey {
  readonly string: SentString;
  readonly role: StringFacts['role'];
  readonly isBarePath: boolean;
  readonly backslashes: readonly Backslash[];
}

export function survey(string: SentString, options: CheckOptions): Survey {
  const role = roleOf(string.path.field, options);
  if (role === 'path' && isBarePath(string))
    return { string, role, isBarePath: true, backslashes: [] };
  const { body, style } = string;
  const facts = new StringFacts(string, role);
  const whole: InnerLiteral = {
    kind: 'pattern',
    from: 0,
    text: body,
    spansLines: body.includes(' '),
  };
  const literals = role === 'pattern' ? [whole].values() : literalsIn(body);
  let ahead = literals.next().value;
  const backslashes: Backslash[] = [];
  for (const at of escapesIn(body)) {
    while (ahead && ahead.from + ahead.text.length <= at) ahead = literals.next().value;
    const next = body.charAt(at + 1);
    const isLegal = isLegalEscape(body, at) || next === style.open;
    if (!isLegal && isAlwaysText(next)) {
      backslashes.push({ at, next, isLegal, meaning: 'text' });
      continue;
    }
    const literal = ahead && ahead.from <= at ? ahead : undefined;
    const before = body.slice(Math.max(0, at - 60), at);
    const after = body.slice(at + 2, at + 40);
    const site = { at, next, before, after, literal, facts };
    const meaning = isLegal ? meaningOfEscape(site) : meaningOfInvalid(site);
    backslashes.push({ at, next, isLegal, meaning });
  }
  return { string, role, isBarePath: false, backslashes };
}

export function roleOf(field: string, options: CheckOptions): StringFacts['role'] {
  if (soundsLikePath(field, options)) return 'path';
  if (holdsPattern(field)) return 'pattern';
  return holdsCommand(field) ? 'command' : undefined;
}
