import { randomBytes } from 'node:crypto';
import { appendFile, mkdir, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { callLines, endingLine, headerLine, trackSchemas } from '../format';
import type { Call, Ending } from '../record';
import { PRIVATE_FILE, PRIVATE_FOLDER } from './home';

export type Change = Call | { readonly id: string; readonly ending: Ending };

interface OpenFile {
  readonly path: string;
  readonly day: string;
  size: number;
  readonly isStored: (schemaId: string) => boolean;
}

function today(): string {
  return new Date().toISOString().slice(0, 10);
}

/** Appends to files that no other process writes, so that windows need no locks. */
export class Writer {
  private file: OpenFile | undefined;

  constructor(private readonly folder: string) {}

  /** Gives the file's path. A file covers one day, so that it can be deleted by age. */
  async append(changes: readonly Change[], maxFileSize: number): Promise<string> {
    const { file: current } = this;
    // The file is gone if another window has cleared the history.
    const isUsable =
      current?.day === today() &&
      current.size < maxFileSize &&
      (await stat(current.path).then(Boolean, () => false));
    const file = isUsable ? current : this.newFile();
    // If this write fails halfway, the next goes to a new file rather than after a torn line.
    this.file = undefined;
    const lines = changes.map((it) =>
      'record' in it ? callLines(it, file.isStored) : endingLine(it.id, it.ending),
    );
    const bytes = Buffer.from((file.size === 0 ? headerLine() : '') + lines.join(''));
    await mkdir(this.folder, { recursive: true, mode: PRIVATE_FOLDER });
    await appendFile(file.path, bytes, { mode: PRIVATE_FILE });
    file.size += bytes.length;
    this.file = file;
    return file.path;
  }

  private newFile(): OpenFile {
    const name = `${new Date().toISOString().replace(/[:.]/g, '-')}-${randomBytes(4).toString('hex')}.jsonl`;
    return { path: join(this.folder, name), day: today(), size: 0, isStored: trackSchemas() };
  }
}
