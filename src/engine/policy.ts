import { foldName } from '../util/text';
import type { RepairKind } from './kinds';
import type { CheckOptions } from './types';

const PATH_FIELDS = new Set([
  'path',
  'base',
  'file',
  'file_path',
  'filePath',
  'out_path',
  'dir',
  'directory',
]);
const STATE_REPLACING_FIELDS = ['todos', 'todoList', 'edits', 'labels', 'assignees', 'reviewers'];

export function isEnabled(kind: RepairKind, options: CheckOptions): boolean {
  return !options.disabledRepairs?.includes(kind);
}

export function isPathField(name: string, options: CheckOptions): boolean {
  return PATH_FIELDS.has(name) || (options.pathFields?.includes(name) ?? false);
}

/** A looser test than `isPathField`, for deciding how to read text that is already broken. */
export function soundsLikePath(name: string, options: CheckOptions): boolean {
  return isPathField(name, options) || /(?:path|file|filename|dir|folder|cwd)s?$/i.test(name);
}

export function holdsPattern(name: string): boolean {
  return /pattern|regex|glob|query/i.test(name);
}

export function holdsCommand(name: string): boolean {
  return /command|cmd/i.test(name);
}

/** Whether a field's name suggests that it holds the text that an edit looks for. */
export function holdsOldText(name: string): boolean {
  return /^(?:old|search|find|original)/i.test(name);
}

/** Whether a field's name suggests that it holds text to be written to a file. */
export function holdsNewText(name: string): boolean {
  return /^(?:new|replace|insert|content|file_?text|text$|code)/i.test(name);
}

export function replacesState(name: string, options: CheckOptions): boolean {
  const folded = foldName(name);
  const fields = [...STATE_REPLACING_FIELDS, ...(options.stateReplacingFields ?? [])];
  return fields.some((field) => foldName(field) === folded);
}
