import { dirname, join, resolve } from 'node:path';
import { asText } from '../../util/fields';
import { describeFile, isWithin, listFiles, withRealPaths, type FileInfo } from '../../util/files';
import { dataFolder } from '../../util/user-folders';
import type { LogListing, LogLocation, Workspace } from '../agent';
import { chatInDatabase, LogError } from '../log-format';
import { watchState } from '../watch-state';
import { MAX_FOLLOWED } from '../workspace-sessions';
import { database } from './database';
import { hasSqlite, NEEDS_SQLITE, ReadOnlyDatabase } from './sqlite';

const SESSIONS = 'SELECT id, directory, time_updated FROM session ORDER BY time_updated DESC';
/**
 * Finds when the last two messages or their calls changed, since the session's own time does not
 * move while a call runs.
 */
const LAST_REPLY = `
  SELECT time_updated AS message,
    (SELECT max(time_updated) FROM part WHERE message_id = message.id AND instr(data, '"callID"')) AS call
  FROM message WHERE session_id = ? ORDER BY time_created DESC, id DESC LIMIT 2`;
/** Measuring a session would mean reading it, so its size is estimated from an index. */
const PARTS = 'SELECT count(*) AS count FROM part WHERE session_id = ?';
const USUAL_PART_SIZE = 2000;

/** opencode uses the Linux folders on every system. */
const dataHome = (): string => join(dataFolder('linux'), 'opencode');

function chosenFile(): string | undefined {
  return process.env.OPENCODE_DB ? resolve(dataHome(), process.env.OPENCODE_DB) : undefined;
}

async function databases(): Promise<FileInfo[]> {
  const chosen = chosenFile();
  if (chosen === undefined) return listFiles(dataHome(), database.fileName);
  return [(await describeFile(chosen)) ?? []].flat();
}

/**
 * Lists each session as a separate log. If listing fails, the database itself is returned, so that
 * reading it reports the error.
 */
function sessionsIn(
  file: FileInfo,
  isWanted: (folder: string) => boolean,
  limit = Infinity,
): FileInfo[] {
  let opened: ReadOnlyDatabase | undefined;
  try {
    const source = (opened = new ReadOnlyDatabase(file.path));
    const sessions = source.rows(SESSIONS).filter((it) => isWanted(asText(it.directory)));
    return sessions.slice(0, limit).map(({ id, time_updated: updated }) => {
      const times = source.rows(LAST_REPLY, asText(id)).flatMap((it) => [it.message, it.call]);
      const modified = Math.max(...[updated, ...times].map(Number));
      const size = Number(source.rows(PARTS, asText(id))[0]?.count) * USUAL_PART_SIZE;
      return { path: chatInDatabase(file.path, asText(id)), size, modified };
    });
  } catch (error) {
    if (error instanceof LogError) return [{ ...file, size: 0 }];
    throw error;
  } finally {
    opened?.close();
  }
}

export async function allSessions(): Promise<FileInfo[]> {
  return (await databases()).flatMap((file) => sessionsIn(file, () => true));
}

/** The sessions of a workspace, and those of their sub-agents, which name the same folder. */
export class DatabaseSessions implements LogLocation {
  private last: { readonly state: string; readonly files: FileInfo[] } | undefined;

  constructor(private readonly workspace: Workspace) {}

  describe(): string {
    const start = 'opencode sessions in this workspace';
    if (this.workspace.folders.length === 0) return `${start}: none without a folder.`;
    return hasSqlite()
      ? `${start}: ${watchState(dataHome())}.`
      : `${start}: not watched. ${NEEDS_SQLITE}`;
  }

  async list(): Promise<LogListing> {
    const { folders, editor } = this.workspace;
    if (folders.length === 0 || (editor && !hasSqlite())) return { folders: [], watched: [] };
    const found = await databases();
    // Opening a database touches its folder, which must not trigger opening it again.
    const journals = await Promise.all(found.map(({ path }) => describeFile(`${path}-wal`)));
    const state = JSON.stringify([found, journals.filter((it) => it?.size)]);
    if (state !== this.last?.state) {
      const workspace = withRealPaths(folders);
      const isOurs = (folder: string): boolean => folder !== '' && isWithin(folder, workspace);
      const files = found.flatMap((it) => sessionsIn(it, isOurs, editor && MAX_FOLLOWED));
      // The editor must not take in the chats of all projects because one listing failed.
      const isWhole = ({ path }: FileInfo): boolean => found.some((it) => it.path === path);
      this.last = { state, files: editor ? files.filter((it) => !isWhole(it)) : files };
    }
    const chosen = chosenFile();
    return {
      folders: [],
      watched: [chosen ? dirname(chosen) : dataHome()],
      files: this.last.files,
    };
  }
}
