import { existsSync } from 'node:fs';
import { join } from 'node:path';

/** The files from which an agent takes instructions for every chat. */
export interface Instructions {
  /**
   * Returns the project files that the agent would load now, the best first. The last may not exist
   * yet, and creating it hides no other file.
   */
  inProject(project: string): string[];
  /** Returns the user's own file, which applies to all projects. */
  personal(): string;
}

/** The instructions file that most agents read. */
export const AGENTS_FILE = 'AGENTS.md';

export function existingIn(folder: string, ...names: string[]): string[] {
  return names.map((it) => join(folder, it)).filter((it) => existsSync(it));
}
