import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { vi } from 'vitest';

/** A hook waits only briefly for the reader of past chats, and a busy machine may need longer. */
export function pastChatsAreRead(toolmendHome) {
  const folder = join(toolmendHome, 'hook/fixes');
  return vi.waitUntil(
    () => existsSync(folder) && readdirSync(folder).every((name) => name.endsWith('.json')),
    { timeout: 60_000 },
  );
}
