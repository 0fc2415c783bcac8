import { expect, test, vi } from 'vitest';
import { chatNamedIn } from './identify';
import { allLaunchers, launcherFor } from './launch';
import { findLogLocations } from './log-locations';

const added = vi.hoisted(() => ({
  id: 'added',
  logFormats: [],
  launcher: { name: 'Added', program: 'added' },
  chatHeader: 'x-added-chat',
  findEditorLogs: async (folder) => [{ folder }],
}));

vi.mock('.', async (original) => ({ AGENTS: [...(await original()).AGENTS, added] }));

test('an agent in the list is launched, names its chats and has its logs found', async () => {
  expect(launcherFor('C:\\bin\\Added.exe')).toBe(added.launcher);
  expect(allLaunchers()).toContain(added.launcher);
  expect(chatNamedIn({ 'x-added-chat': 'chat-1' })).toBe('chat-1');
  expect(await findLogLocations('/project')).toContainEqual({ folder: '/project' });
});

test.each(['x-claude-code-session-id', 'session-id', 'x-session-id'])('%s names a chat', (name) => {
  expect(chatNamedIn({ 'x-request-id': 'other', [name]: 'chat-1' })).toBe('chat-1');
});
