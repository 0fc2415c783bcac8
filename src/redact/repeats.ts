import { matchAt } from '../util/match';
import { partitionPoint } from '../util/sorted';
import type { Span } from './unescaped';

const MIN_LENGTH = 3;
/**
 * A secret is looked up by this many of its first characters, which bounds the work at each
 * position.
 */
const KEY_LENGTH = 48;
/** A message may quote only a secret's start. That is masked too, from this length. */
const MIN_PREFIX_LENGTH = 8;

/**
 * Finds known secrets where no name points to them. Messages quote values, often only their start.
 */
export type RepeatFinder = (text: string, isMessage: boolean) => Span[];

export function repeatFinder(secrets: ReadonlySet<string>): RepeatFinder {
  const sorted = [...secrets].filter(({ length }) => length >= MIN_LENGTH).toSorted();
  const starts = new Set(sorted.map((secret) => secret.slice(0, MIN_LENGTH)));
  const lengths = new Set(sorted.map(({ length }) => length));

  function lengthAt(text: string, at: number, isMessage: boolean): number {
    const key = text.slice(at, at + KEY_LENGTH);
    const next = partitionPoint(sorted, (secret) => secret < key);
    let shared = Math.max(
      sharedLength(text, at, sorted[next - 1]),
      sharedLength(text, at, sorted[next]),
    );
    // Several secrets can start alike, so the match is extended to the end of the word.
    if (shared >= KEY_LENGTH)
      return shared + (matchAt(/[\w+/=.-]*/y, text, at + shared)?.length ?? 0);
    const isCut = text[at + shared] === '…';
    const isRevealing = shared >= MIN_PREFIX_LENGTH && isDistinctive(key.slice(0, shared));
    if (isMessage && (isCut || (isRevealing && !isWordAt(text, at + shared)))) return shared;
    for (; shared >= MIN_LENGTH; shared--) {
      if (!lengths.has(shared) || !secrets.has(key.slice(0, shared))) continue;
      if (isRepeat(text, { start: at, end: at + shared }, isMessage)) return shared;
    }
    return 0;
  }

  return (text, isMessage) => {
    const spans: Span[] = [];
    for (let at = 0; at < text.length; at++) {
      if (!starts.has(text.slice(at, at + MIN_LENGTH))) continue;
      const length = lengthAt(text, at, isMessage);
      if (length === 0) continue;
      spans.push({ start: at, end: at + length });
      at += length - 1;
    }
    return spans;
  };
}

/** Whether an equal value elsewhere can hardly be there by chance. */
function isDistinctive(secret: string): boolean {
  return secret.length >= 6 && !/^(?:[\d.-]+|[A-Za-z][a-z_-]{0,10})$/.test(secret);
}

function isRepeat(text: string, { start, end }: Span, isMessage: boolean): boolean {
  const secret = text.slice(start, end);
  const isInWord = isWordAt(text, start - 1) || isWordAt(text, end);
  const isFieldName = text.startsWith('":', end) && /^[a-z_-]+$/i.test(secret);
  if (isFieldName) return false;
  if (isDistinctive(secret)) return !isInWord || (secret.length >= 8 && /\d/.test(secret));
  // In broken arguments a secret can be read as a key, and so become a problem's path.
  if (isMessage && !isInWord && text.endsWith('"path":"', start)) return true;
  const isOtherField =
    /["']\s?[:：]\s?\[?["']?$/.test(text.slice(Math.max(0, start - 6), start)) &&
    matchAt(/["']|\s{0,80}[,，}\]]|$/y, text, end) !== undefined;
  return !isInWord && !isOtherField && (isMessage || /^\d{6,}$/.test(secret));
}

function isWordAt(text: string, at: number): boolean {
  return /[A-Za-z\d]/.test(text.charAt(at));
}

function sharedLength(text: string, at: number, secret = ''): number {
  let length = 0;
  while (length < secret.length && text[at + length] === secret[length]) length++;
  return length;
}
