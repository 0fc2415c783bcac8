import { constants } from 'node:fs';
import { mkdir, open, readFile, type FileHandle } from 'node:fs/promises';
import { join } from 'node:path';
import { argumentKeysOf } from '../model/argument-keys';
import type { Observation } from '../model/call';
import { splitByAge } from './changes';
import { callLines, historyHeader, resultLine, noteLine, trackSchemas } from './encode';
import {
  listHistory,
  newFileName,
  pruneFolder,
  type FileKind,
  type HistoryFile,
  type Limits,
} from './folder';
import { PRIVATE_FILE, PRIVATE_FOLDER } from './home';

const DAY_MS = 86_400_000;
/** Matches the end of a complete call line, which proves that its schema is in the file. */
const SCHEMA_USE = /"schemaId":"([\da-f]+)"\}\n/g;

interface OpenFile {
  readonly path: string;
  readonly handle: FileHandle;
}

/**
 * Appends to the history, for any host. All processes share the newest file and take no lock: each
 * append is one write, which the system does not mix with another.
 */
export class HistoryWriter {
  private lastPast: string | undefined;
  /** The file that was last written, and the schemas that it is known to hold. */
  private last: { path: string; isStored: (schemaId: string) => boolean } | undefined;

  constructor(private readonly folder: string) {}

  /**
   * Appends changes and returns the files written. Old files are pruned whenever a new one starts.
   */
  async append(changes: readonly Observation[], limits: Limits): Promise<string[]> {
    const files = await listHistory(this.folder);
    const paths: string[] = [];
    const { past, live } = splitByAge(changes, maxFileSize(limits));
    // An import must never displace the newest calls, whatever the clock said when they were made.
    const ceiling = (files.find(({ kind }) => kind !== 'past')?.rank ?? Infinity) - 1;
    for (const [index, { time, changes: part }] of past.entries()) {
      const rank = Math.min(time, ceiling);
      // A long import comes in many small parts, which would each make a file.
      const nearby =
        index === 0
          ? files.find((it) => it.path === this.lastPast && Math.abs(it.rank - rank) < DAY_MS)
          : undefined;
      this.lastPast = await this.appendTo(nearby, 'past', rank, part, limits);
      paths.push(this.lastPast);
    }
    if (live.length > 0) {
      // A new live file ranks above all others, even if the clock has been set back.
      const rank = Math.max(Date.now(), (files[0]?.rank ?? 0) + 1);
      paths.push(await this.appendTo(files[0], 'live', rank, live, limits));
    }
    if (paths.some((path) => !files.some((it) => it.path === path)))
      await pruneFolder(this.folder, limits);
    return paths;
  }

  /** Appends to `wanted` if that can be done, and otherwise to a new file of this kind and rank. */
  private async appendTo(
    wanted: HistoryFile | undefined,
    kind: FileKind,
    rank: number,
    changes: readonly Observation[],
    limits: Limits,
  ): Promise<string> {
    const existing =
      wanted?.kind === kind && hasRoom(wanted, limits)
        ? await openExisting(wanted.path)
        : undefined;
    const file = existing ?? (await this.create(rank, kind));
    const { path } = file;
    const isStored = this.last?.path === path ? this.last.isStored : await schemasIn(path);
    // If this write fails, its schemas are not in the file.
    this.last = undefined;
    await write(file.handle, changes, isStored);
    this.last = { path, isStored };
    return path;
  }

  private async create(rank: number, kind: FileKind): Promise<OpenFile> {
    const path = join(this.folder, newFileName(rank, kind));
    await mkdir(this.folder, { recursive: true, mode: PRIVATE_FOLDER });
    return { path, handle: await open(path, 'ax+', PRIVATE_FILE) };
  }
}

/** Returns a file's size limit, which is small because calls are deleted a file at a time. */
function maxFileSize({ maxBytes }: Limits): number {
  return Math.min(4_000_000, maxBytes / 8);
}

/**
 * Whether a file can take more calls. Each covers one UTC day, so that it can be deleted by age.
 */
function hasRoom({ size, modified }: HistoryFile, limits: Limits): boolean {
  const isOfToday = Math.floor(modified / DAY_MS) === Math.floor(Date.now() / DAY_MS);
  return isOfToday && size < maxFileSize(limits);
}

/**
 * Opens a file without creating it, so that a cleared file does not come back without its header.
 */
function openExisting(path: string): Promise<OpenFile | undefined> {
  return open(path, constants.O_RDWR | constants.O_APPEND).then(
    (handle) => ({ path, handle }),
    () => undefined,
  );
}

async function schemasIn(path: string): Promise<(schemaId: string) => boolean> {
  const text = await readFile(path, 'latin1').catch(() => '');
  return trackSchemas(Array.from(text.matchAll(SCHEMA_USE), ([, id = '']) => id));
}

/** Writes all changes in a single write, and closes the file. */
async function write(
  handle: FileHandle,
  changes: readonly Observation[],
  isStored: (schemaId: string) => boolean,
): Promise<void> {
  try {
    const lines = changes.map((it) =>
      'record' in it
        ? callLines(it, isStored, argumentKeysOf(it.record))
        : 'note' in it
          ? noteLine(it.note)
          : resultLine(it.id, it.result),
    );
    const bytes = Buffer.from((await startOfWrite(handle)) + lines.join(''));
    const { bytesWritten } = await handle.write(bytes);
    if (bytesWritten < bytes.length) throw new Error('the disk is full');
  } finally {
    await handle.close();
  }
}

/** Returns what a write must start with: a new file's header, or a line break after a torn line. */
async function startOfWrite(file: FileHandle): Promise<string> {
  const { size } = await file.stat();
  if (size === 0) return historyHeader();
  const { buffer } = await file.read(Buffer.alloc(1), 0, 1, size - 1);
  return buffer.toString() === '\n' ? '' : '\n';
}
