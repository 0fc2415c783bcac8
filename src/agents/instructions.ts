import { existsSync } from 'node:fs';
import { join } from 'node:path';

/** The files from which an agent takes instructions for every chat. */
export interface Instructions {
  /** Those of a project that it loads as things stand, the best first. The last may have to be made, and hides no other. */
  inProject(project: string): string[];
  /** The user's own, for all projects. */
  personal(): string;
}

/** Most agents read this one. */
export const AGENTS_FILE = 'AGENTS.md';

export function existingIn(folder: string, ...names: string[]): string[] {
  return names.map((it) => join(folder, it)).filter((it) => existsSync(it));
}
