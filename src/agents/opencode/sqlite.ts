import { messageOf } from '../../util/text';
import type { JsonObject } from '../../util/json';
import { LogError } from '../log-format';

/** The part of `node:sqlite` that is used here. Node 20 has neither the module nor its types. */
interface Sqlite {
  DatabaseSync: new (file: string, options: { readOnly: true }) => Connection;
}

interface Connection {
  exec(sql: string): void;
  prepare(sql: string): { all(...values: (string | number)[]): JsonObject[] };
  close(): void;
}

/** How long a query waits while the writer holds the whole file, which it seldom does. */
const BUSY_MS = 1000;

export const NEEDS_SQLITE =
  "Reading opencode's database takes Node 22.13 or later. Save a chat with `opencode export > chat.json`, and give that file to Toolmend.";

const sqlite = (): Sqlite | undefined =>
  process.getBuiltinModule?.('node:sqlite') as Sqlite | undefined;

export function hasSqlite(): boolean {
  return sqlite() !== undefined;
}

/**
 * A read-only connection. Each query finishes before it returns, so the writer is never blocked.
 */
export class ReadOnlyDatabase {
  private readonly connection: Connection;

  constructor(file: string) {
    const found = sqlite();
    if (!found) throw new LogError(NEEDS_SQLITE);
    this.connection = asLogError(() => new found.DatabaseSync(file, { readOnly: true }));
    this.connection.exec(`PRAGMA busy_timeout = ${BUSY_MS}`);
  }

  rows(sql: string, ...values: (string | number)[]): JsonObject[] {
    return asLogError(() => this.connection.prepare(sql).all(...values));
  }

  close(): void {
    this.connection.close();
  }
}

function asLogError<T>(work: () => T): T {
  try {
    return work();
  } catch (error) {
    throw new LogError(`It cannot be read as opencode's database: ${messageOf(error)}.`);
  }
}
