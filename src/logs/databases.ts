import { existsSync } from 'node:fs';
import { AGENTS } from '../agents';
import { LogError, splitDatabasePath } from '../agents/log-format';
import { readEntries, type Entry } from './entries';

const SQLITE_START = 'SQLite format 3\0';
/** Queries are synchronous, so reading yields to the event loop after this many entries. */
const BATCH = 100;

const DATABASES = AGENTS.flatMap(({ database }) => database ?? []);

export function isDatabaseName(path: string): boolean {
  const { file, chat } = splitDatabasePath(path);
  return chat !== undefined || DATABASES.some(({ fileName }) => fileName.test(file));
}

/** The entries of a log of text, of a database, or of one chat in a database. */
export async function* entriesOfLog(
  bytes: AsyncIterable<Uint8Array>,
  path = '',
): AsyncGenerator<Iterable<Entry>> {
  const { file, chat } = splitDatabasePath(path);
  if (chat !== undefined) return yield* entriesOfDatabase(file, chat);
  let isDatabase: boolean | undefined;
  async function* unlessDatabase(): AsyncGenerator<Uint8Array> {
    for await (const chunk of bytes) {
      isDatabase ??=
        String.fromCharCode(...chunk.subarray(0, SQLITE_START.length)) === SQLITE_START;
      if (isDatabase) return;
      yield chunk;
    }
  }
  yield* readEntries(unlessDatabase());
  if (isDatabase) yield* entriesOfDatabase(file, undefined);
}

async function* entriesOfDatabase(file: string, chat: string | undefined): AsyncGenerator<Entry[]> {
  // A copied database may have any name, so the first kind is the default.
  const database = DATABASES.find(({ fileName }) => fileName.test(file)) ?? DATABASES[0];
  if (!database || !existsSync(file))
    throw new LogError('It is a database, which can only be read as a file on this disk.');
  let line = 0;
  for (const entry of database.entries(file, chat)) {
    yield [{ line: ++line, entry }];
    if (line % BATCH === 0) await new Promise(setImmediate);
  }
}
