import { stat } from 'node:fs/promises';
import { schemasOnDisk } from '../../../agents/known-schemas';
import type { Change } from '../../../history/changes';
import { LogFiles, type LogFile } from '../../../logs/log-files';
import { LogReading } from '../../../logs/read-log';
import { messageOf } from '../../../util/text';
import { bytesOf, STDIN } from './bytes';
import { aboutFile, nameOf } from './files';
import { clearProgress, warn } from '../output/terminal';
import { UsageError } from '../usage-error';

const MAX_LISTED_FILES = 10;

/** Reads the logs of one run, and tells what it had to skip. A log's calls are checked with the default options. */
export class LogInput {
  readonly logs = new LogFiles();
  /** How many files were read to their end. */
  read = 0;
  private readonly settings = {
    source: 'imported',
    options: {},
    findSchema: schemasOnDisk(),
  } as const;

  /** @param isFirstPass The paths will be read again, so pipes are kept and nothing is reported yet. */
  constructor(private readonly isFirstPass = false) {}

  async add(paths: readonly string[]): Promise<void> {
    for (const path of paths) {
      try {
        const isFolder = path !== STDIN && (await stat(path)).isDirectory();
        if (isFolder) await this.logs.addFolder(path);
        else this.logs.addNamed(path);
      } catch (error) {
        throw aboutFile(path, error);
      }
    }
  }

  /** @param keeps Whether a pipe's bytes are still to be kept for another reading. */
  open({ path }: LogFile, keeps = (): boolean => false): LogReading {
    const bytes = bytesOf(path, () => this.isFirstPass || keeps());
    return new LogReading(bytes, this.settings, nameOf(path));
  }

  /** As many as can be read. A file is counted, or reported, only if it is followed to its end. */
  async *changesOf(file: LogFile, reading: LogReading): AsyncGenerator<Change> {
    try {
      yield* reading.changes();
      this.read++;
      if (reading.skipped) this.warn(`${nameOf(file.path)}: ${reading.skipped}`);
    } catch (error) {
      if (!this.logs.skip(file, error)) throw aboutFile(file.path, error);
    } finally {
      clearProgress();
    }
  }

  nameUnreadable(): void {
    for (const { path, error } of this.logs.unreadable.slice(0, MAX_LISTED_FILES))
      warn(messageOf(aboutFile(path, error)));
  }

  /** Names the files that could not be read, and throws if none could. */
  finish(paths: readonly string[]): void {
    if (!this.isFirstPass || this.read === 0) this.nameUnreadable();
    if (this.read > 0) return;
    const { skipped } = this.logs;
    const where = paths.length === 1 ? `in ${nameOf(paths[0] ?? '')}` : 'to read';
    throw new UsageError(`There is no log ${where}. ${skipped || 'It holds no files.'}`);
  }

  warn(message: string): void {
    if (!this.isFirstPass) warn(message);
  }
}
