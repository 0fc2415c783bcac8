import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

/** The chats' own logs and Copilot's transcripts that hold this text. */
export function logsWith({ userData }, text) {
  const storage = join(userData, 'User/workspaceStorage');
  return readdirSync(storage, { recursive: true })
    .filter((name) => name.endsWith('.jsonl'))
    .map((name) => join(storage, name))
    .filter((it) => readFileSync(it, 'utf8').includes(text));
}
