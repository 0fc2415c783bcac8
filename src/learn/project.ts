import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, isAbsolute, join, posix } from 'node:path';
import { chatIdOf } from '../model/call';
import type { Summary } from '../model/summary';
import { addTo } from '../util/groups';

/** The calls of one chat, with those of its sub-agents, oldest first. */
export type Chat = readonly [Summary, ...Summary[]];

/**
 * Returns the root of a folder's repository, or else the folder. Agents look for instructions up to
 * there.
 */
export function projectOf(given: string): string {
  const folder = spelledAlike(given);
  if (!isAbsolute(folder) || !existsSync(folder)) return folder;
  // The search stops before the home folder, which may be a repository of dotfiles.
  for (let above = folder; above !== dirname(above) && above !== homedir(); above = dirname(above))
    if (existsSync(join(above, '.git'))) return above;
  return folder;
}

/** Normalizes a Windows folder, which logs spell in several ways. */
function spelledAlike(folder: string): string {
  const [, drive, rest = ''] =
    /^([a-z]):([\\/].*)/i.exec(folder) ?? /^\/([a-z])(\/Users\/.*)/.exec(folder) ?? [];
  return drive === undefined ? folder : `${drive.toUpperCase()}:${rest.replaceAll('/', '\\')}`;
}

/** Groups calls into chats, oldest first. A call whose chat is unknown is left out. */
function chatsIn(calls: readonly Summary[]): Chat[] {
  const chats = new Map<string, Summary[]>();
  for (const call of calls) {
    const chat = chatIdOf(call);
    if (chat !== '') addTo(chats, chat, call);
  }
  const sorted = Array.from(
    chats.values(),
    (it) => it.sort((a, b) => a.time - b.time) as unknown as Chat,
  );
  return sorted.sort(([a], [b]) => a.time - b.time);
}

/**
 * Returns a function that finds the project in which a chat started, since its folder may follow
 * the shell's. A chat without a folder has the project ''.
 */
export function projectFinder(): (chat: readonly Summary[]) => string {
  const roots = new Map<string, string>();
  return (chat) => {
    const start = chat.find(({ workspace }) => workspace)?.workspace ?? '';
    const root = roots.get(start) ?? projectOf(start);
    roots.set(start, root);
    return root;
  };
}

export function chatsByProject(calls: readonly Summary[]): Map<string, Chat[]> {
  const [projectOfChat, projects] = [projectFinder(), new Map<string, Chat[]>()];
  for (const chat of chatsIn(calls)) addTo(projects, projectOfChat(chat), chat);
  return projects;
}

/**
 * Converts a Windows path to Git Bash's form, so that any system's log can be read on any other.
 */
function portable(path: string): string {
  return path
    .replaceAll('\\', '/')
    .replace(/^([a-z]):/i, (_, drive: string) => `/${drive.toLowerCase()}`);
}

/**
 * Resolves a path within a project, where '' is the root. Returns undefined if it leads outside.
 */
export function pathInProject(project: string, ...steps: string[]): string | undefined {
  if (steps.some((it) => /^[~$%-]/.test(it) || (project === '' && portable(it).startsWith('/'))))
    return undefined;
  const root = posix.resolve('/', portable(project));
  const path = posix.relative(root, posix.resolve(root, ...steps.map(portable)));
  return path.split('/')[0] === '..' ? undefined : path;
}
