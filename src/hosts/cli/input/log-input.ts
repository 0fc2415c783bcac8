import { stat } from 'node:fs/promises';
import { schemasOnDisk } from '../../../agents/known-schemas';
import type { LogCheckSettings } from '../../../logs/check-logged-call';
import { LogFiles, type LogFile } from '../../../logs/log-files';
import { LogReading } from '../../../logs/read-log';
import type { Observation } from '../../../model/call';
import { messageOf } from '../../../util/text';
import { warn } from '../output/terminal';
import { UsageError } from '../usage-error';
import { bytesOf, STDIN } from './bytes';
import { aboutFile, nameOf } from './files';

const MAX_LISTED_FILES = 10;

/** Reads the logs of one run, and tells what it had to skip. A log's calls are checked with the default options. */
export class LogInput {
  readonly logs = new LogFiles();
  /** How many files were read to their end. */
  read = 0;
  private readonly settings: LogCheckSettings;

  readonly isHistory: boolean;

  /** @param needsVerdicts Without it, no time is spent on finding schemas and warnings. */
  constructor({ isHistory = false, needsVerdicts = true } = {}) {
    this.isHistory = isHistory;
    this.settings = {
      source: 'imported',
      options: needsVerdicts ? {} : { warnings: false },
      findSchema: needsVerdicts ? schemasOnDisk() : () => undefined,
      isHistory,
    };
  }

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

  /** @param willReadAgain A pipe's bytes are then kept. */
  open({ path }: LogFile, willReadAgain: boolean): LogReading {
    const bytes = bytesOf(path, willReadAgain);
    return new LogReading(bytes, this.settings, nameOf(path));
  }

  /** Yields every record that can be read. A file is counted or reported only once it is read to its end. */
  async *changesOf(file: LogFile, reading: LogReading): AsyncGenerator<Observation> {
    try {
      yield* reading.changes();
      this.read++;
      if (reading.skipped) warn(`${nameOf(file.path)}: ${reading.skipped}`);
    } catch (error) {
      if (!this.logs.skip(file, error)) throw aboutFile(file.path, error);
    }
  }

  nameUnreadable(): void {
    for (const { path, error } of this.logs.unreadable.slice(0, MAX_LISTED_FILES))
      warn(messageOf(aboutFile(path, error)));
  }

  /** Names the files that could not be read, and throws if none could. */
  finish(paths: readonly string[]): void {
    this.nameUnreadable();
    if (this.read > 0) return;
    const { skipped } = this.logs;
    const where = paths.length === 1 ? `in ${nameOf(paths[0] ?? '')}` : 'to read';
    throw new UsageError(`There is no log ${where}. ${skipped || 'It holds no files.'}`);
  }
}
