import { isAbsolute, relative, sep } from 'node:path';
import type { Summary } from '../../model/summary';

/** A call that has just failed, and where. */
export interface Scene {
  readonly call: Summary;
  readonly args: string | object;
  /** What the tool itself has told the model. */
  readonly error: string;
  /** The workspace root. Nothing outside it is read. */
  readonly root: string;
  /** The folder that the call's relative paths start from. */
  readonly folder: string;
}

/** Returns a path relative to `folder`, with forward slashes. */
export function pathFrom(folder: string, path: string): string {
  return (isAbsolute(path) ? relative(folder, path) : path).replaceAll(sep, '/');
}
