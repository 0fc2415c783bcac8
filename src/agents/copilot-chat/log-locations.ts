import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { LogLocation, Workspace } from '../agent';
import { watchState } from '../watch-state';

/**
 * While an older extension host holds a workspace's storage, as it can after a reload, extensions
 * get a spare folder with this suffix. The editor's own files stay in the first.
 */
const SPARE_SUFFIX = /(?<=[\da-f])-[1-9]$/;

export function chatLogLocations({ editor }: Workspace): LogLocation[] {
  if (!editor) return [];
  const { storage, globalStorage, isRemote } = editor;
  const transcripts = storage && join(storage, 'GitHub.copilot-chat', 'transcripts');
  const sessions = storage
    ? join(storage.replace(SPARE_SUFFIX, ''), 'chatSessions')
    : join(globalStorage, 'emptyWindowChatSessions');
  const sessionState = (): string =>
    isRemote && !existsSync(sessions)
      ? 'not found. In a remote window they stay on the client; run "Chat: Export Chat" and import the file'
      : watchState(sessions);
  return [
    {
      describe: () =>
        `Copilot Chat transcripts: ${transcripts ? watchState(transcripts) : 'not written in a window without a folder'}.`,
      list: () => Promise.resolve({ folders: transcripts ? [transcripts] : [], watched: [] }),
    },
    {
      describe: () => `Chat sessions, which add the model and the error text: ${sessionState()}.`,
      list: () => Promise.resolve({ folders: [sessions], watched: [] }),
    },
  ];
}
