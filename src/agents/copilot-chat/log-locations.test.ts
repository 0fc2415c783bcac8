import { join } from 'node:path';
import { expect, test } from 'vitest';
import { chatLogLocations } from './log-locations';

test.for([
  ['5f3a9c1', '5f3a9c1'],
  ['5f3a9c1-1', '5f3a9c1'],
  ['-7be01d2-2', '-7be01d2'],
  ['-7', '-7'],
])('an extension host with the storage %s finds the chats in %s', async ([own, first]) => {
  const editor = { storage: join('storage', own), globalStorage: 'global', isRemote: true };
  const listed = await Promise.all(
    chatLogLocations({ folders: [], editor }).map((it) => it.list()),
  );
  expect(listed.flatMap(({ folders }) => folders)).toEqual([
    join('storage', own, 'GitHub.copilot-chat', 'transcripts'),
    join('storage', first, 'chatSessions'),
  ]);
});
