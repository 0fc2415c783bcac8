import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, isAbsolute, join, posix } from 'node:path';
import type { Summary } from '../model/summary';
import { addTo } from '../util/groups';

/** The calls of one chat, with those of its sub-agents, oldest first. */
export type Chat = readonly [Summary, ...Summary[]];

/** The root of the repository that a folder is in, or else the folder. Agents look for instructions up to there. */
export function projectOf(given: string): string {
  const folder = spelledAlike(given);
  if (!isAbsolute(folder) || !existsSync(folder)) return folder;
  // A home folder may be a repository of settings.
  for (let above = folder; above !== dirname(above) && above !== homedir(); above = dirname(above))
    if (existsSync(join(above, '.git'))) return above;
  return folder;
}

/** Logs spell one folder of Windows in several ways. */
function spelledAlike(folder: string): string {
  const [, drive, rest = ''] =
    /^([a-z]):([\\/].*)/i.exec(folder) ?? /^\/([a-z])(\/Users\/.*)/.exec(folder) ?? [];
  return drive === undefined ? folder : `${drive.toUpperCase()}:${rest.replaceAll('/', '\\')}`;
}

/** Oldest first. A call whose chat is not known is in none. */
function chatsIn(calls: readonly Summary[]): Chat[] {
  const chats = new Map<string, Summary[]>();
  for (const call of calls) {
    const chat = call.chat ?? call.log?.file;
    if (chat !== undefined) addTo(chats, chat, call);
  }
  const sorted = Array.from(
    chats.values(),
    (it) => it.sort((a, b) => a.time - b.time) as unknown as Chat,
  );
  return sorted.sort(([a], [b]) => a.time - b.time);
}

/** A chat belongs where it started, since its folder may follow the shell's. Without a folder, its project is ''. */
export function chatsByProject(calls: readonly Summary[]): Map<string, Chat[]> {
  const [roots, projects] = [new Map<string, string>(), new Map<string, Chat[]>()];
  for (const chat of chatsIn(calls)) {
    const start = chat.find(({ workspace }) => workspace)?.workspace ?? '';
    const root = roots.get(start) ?? projectOf(start);
    roots.set(start, root);
    addTo(projects, root, chat);
  }
  return projects;
}

/** As Git Bash spells a path of Windows, so that a log of any system can be read on any other. */
function portable(path: string): string {
  return path
    .replaceAll('\\', '/')
    .replace(/^([a-z]):/i, (_, drive: string) => `/${drive.toLowerCase()}`);
}

/** Where a path leads within a project, which is '' for its root. Nothing if it leads outside. */
export function pathInProject(project: string, ...steps: string[]): string | undefined {
  if (steps.some((it) => /^[~$%-]/.test(it) || (project === '' && portable(it).startsWith('/'))))
    return undefined;
  const root = posix.resolve('/', portable(project));
  const path = posix.relative(root, posix.resolve(root, ...steps.map(portable)));
  return path.split('/')[0] === '..' ? undefined : path;
}
