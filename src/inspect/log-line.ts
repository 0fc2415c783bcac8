import { shorten } from '../util/text';
import type { CallRecord } from '../model/call';
import { failingPaths, refusalReason } from '../model/summary';

const MAX_ENTRIES = 20;

/** Sanitizes a name. Names come from the model, and must not be able to forge a line or a link. */
function word(text: string): string {
  return shorten(text, 100).replace(/[^\p{L}\d_$.:/@[\]…-]|(?<=:)\/(?=\/)/gu, '_');
}

function list(entries: readonly string[]): string {
  const unique = [...new Set(entries)];
  return [...unique.slice(0, MAX_ENTRIES), ...(unique.length > MAX_ENTRIES ? ['…'] : [])].join();
}

/** One line for the log, without any value of the arguments. */
export function logLine(record: CallRecord): string {
  const { outcome, repairs, warnings = [] } = record;
  const subject = `${word(record.tool)} model=${word(record.model)}`;
  if (outcome === 'refused') {
    return `tool_input_invalid:${subject} reason=${word(refusalReason(record))} fields=${list(failingPaths(record).map(word))}`;
  }
  const placed = (name: string, found: readonly { kind: string; path: string }[]): string =>
    found.length === 0
      ? ''
      : ` ${name}=${list(found.map(({ kind, path }) => `${word(kind)}@${word(path) || '$'}`))}`;
  return `tool_input_${outcome}:${subject}${placed('repairs', repairs)}${placed('warnings', warnings)}`;
}
