import type { RepairKind } from '../kinds';
import type { TextEdit } from '../types';

/** A string's repairs share one edit. This says which of them made one small part of it. */
export function kindOfStringEdit(raw: string, { start, end, text }: TextEdit): RepairKind {
  if (start === raw.length) return 'completed-truncation';
  if (end > start && raw.charAt(start) < ' ') return 'control-character';
  if (text !== '\\') return 'relaxed-syntax';
  return raw[start] === '"' ? 'unescaped-quote' : 'invalid-escape';
}
