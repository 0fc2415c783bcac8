import { LogError } from '../agents/log-format';
import { DecodeError } from '../util/decode';
import { asObject } from '../util/fields';
import { readSpan } from '../util/file-lines';
import { listOf, plural } from '../util/text';
import { walk } from '../util/walk';
import { isDatabaseName } from './databases';
import { EmptyLogError, NotALogError } from './read-log';

export interface LogFile {
  readonly path: string;
  /**
   * True if the user named the file, so its errors end the run. Otherwise it was found in a folder.
   */
  readonly isNamed: boolean;
  readonly size?: number | undefined;
}

const JSON_NAME = /\.(?:jsonl?|ndjson)$/i;
/**
 * Matches an opening bracket after any whitespace, or a byte-order mark or UTF-16 read as UTF-8.
 */
const JSON_START = /^[\s\0\ufffd]*[[{]/;

/** The files of one run, and the count of those that were skipped. */
export class LogFiles {
  readonly files: LogFile[] = [];
  /** How many were empty, or held only a summary. */
  empty = 0;
  notLogs = 0;
  readonly unreadable: { readonly path: string; readonly error: unknown }[] = [];
  private readonly seen = new Set<string>();
  private hasFolders = false;

  addNamed(path: string, size?: number): void {
    this.files.push({ path, isNamed: true, size });
  }

  addFound(path: string, size?: number): void {
    this.files.push({ path, isNamed: false, size });
  }

  /** Adds whatever under the folder may be a log, by its name or its first bytes. */
  async addFolder(folder: string): Promise<void> {
    this.hasFolders = true;
    for await (const { path, size, error } of walk(folder, this.seen)) {
      if (error) this.unreadable.push({ path, error });
      else if (
        size !== undefined &&
        (JSON_NAME.test(path) || isDatabaseName(path) || (await startsAsJson(path)))
      )
        this.addFound(path, size);
      else this.notLogs++;
    }
  }

  /** Whether the user asked for one file and nothing else. */
  get isSingle(): boolean {
    return this.files.length === 1 && this.files[0]?.isNamed === true && !this.hasFolders;
  }

  /** Counts a file that could not be read. Returns false if the error must end the run instead. */
  skip({ path, isNamed }: LogFile, error: unknown): boolean {
    if (error instanceof EmptyLogError && !this.isSingle) this.empty++;
    else if (isNamed || !isAboutFile(error)) return false;
    else if (error instanceof NotALogError) this.notLogs++;
    else this.unreadable.push({ path, error });
    return true;
  }

  /** A sentence about the skipped files. Empty if there are none. */
  get skipped(): string {
    const { empty, notLogs, unreadable } = this;
    const parts = [
      empty > 0 &&
        `${plural(empty, 'file')} that ${empty === 1 ? 'is' : 'are'} empty or only a summary`,
      notLogs > 0 &&
        `${plural(notLogs, 'file')} that ${notLogs === 1 ? 'is no log' : 'are no logs'}`,
      unreadable.length > 0 && `${plural(unreadable.length, 'file')} that could not be read`,
    ].filter((part) => part !== false);
    return parts.length > 0 ? `Skipped ${listOf(parts, 'and')}.` : '';
  }
}

async function startsAsJson(path: string): Promise<boolean> {
  // A file that cannot be opened counts as JSON, so that its error is reported later.
  return JSON_START.test(await readSpan(path, { offset: 0, length: 256 }).catch(() => '{'));
}

/** Whether an error is caused by the file rather than by a bug in Toolmend. */
function isAboutFile(error: unknown): boolean {
  return error instanceof LogError || error instanceof DecodeError || 'syscall' in asObject(error);
}
