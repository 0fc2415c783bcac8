/**
 * Matches values whose letter case matters, such as `1M` and `1m`, `MB` and `Mb`, or `-c` and `-C`.
 */
const CASE_SENSITIVE = /^(?:[-%\\][a-z]|m|[\d.]+ ?[a-z]{1,2}|[kmgtp]i?(?:b|bps|b\/s|bit|wh?|hz))$/i;

/** Whether two names that are spelled alike could still mean different things. */
export function differsInMeaning(sent: string, declared: string): boolean {
  const letters = (name: string): string => name.replace(/[\s_-]/g, '');
  return CASE_SENSITIVE.test(declared) && letters(sent) !== letters(declared);
}

/** Normalizes a choice, keeping separators at either end ("-1") and between digits ("1-2"). */
export function foldChoice(text: string): string {
  return text
    .trim()
    .toLowerCase()
    .replace(/(?<=\p{L})[ _-]+(?=[\p{L}\d])|(?<=\d)[ _-]+(?=\p{L})/gu, '')
    .replace(/(?<=\d)[ _-](?=\d)/g, '-');
}
