import { homedir } from 'node:os';
import { join } from 'node:path';

export function qwenHome(): string {
  return process.env.QWEN_HOME || join(homedir(), '.qwen');
}
