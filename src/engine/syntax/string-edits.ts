import type { RepairKind } from '../kinds';
import type { TextEdit } from '../types';

/** Returns which kind of repair made one part of a string's edit, which all its repairs share. */
export function kindOfStringEdit(raw: string, { start, end, text }: TextEdit): RepairKind {
  if (start === raw.length) return 'completed-truncation';
  if (end > start && raw.charAt(start) < ' ') return 'control-character';
  if (text !== '\\') return 'relaxed-syntax';
  return raw[start] === '"' ? 'unescaped-quote' : 'invalid-escape';
}
