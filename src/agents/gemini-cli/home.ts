import { homedir } from 'node:os';
import { join } from 'node:path';

export function geminiHome(): string {
  return join(process.env.GEMINI_CLI_HOME || homedir(), '.gemini');
}
