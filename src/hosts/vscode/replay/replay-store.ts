import { readFile, rm, stat } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { replaceFile } from '../../../history/replace-file';
import { asObject, asText } from '../../../util/fields';
import { listFiles } from '../../../util/files';
import { hashOf } from '../../../util/hash';
import { parseJson } from '../../../util/json';

interface Stored {
  readonly text: string;
  readonly mtime: number;
}

/** Stores replay's files for all windows: texts that belong to a call, and saved schemas. */
export class ReplayStore {
  /**
   * Caches the call of each text in `calls/`, so that the search for leftovers reads each only
   * once.
   */
  private readonly owners = new Map<string, string>();

  constructor(private readonly folder: string) {}

  async readCallText(key: string): Promise<(Stored & { callId: string }) | undefined> {
    const file = await read(this.callPath(key));
    const { callId, text } = asObject(parseJson(file?.text ?? ''));
    return file && typeof text === 'string' ? { ...file, text, callId: asText(callId) } : undefined;
  }

  writeCallText(key: string, callId: string, text: string): Promise<void> {
    return replaceFile(this.callPath(key), JSON.stringify({ callId, text }));
  }

  deleteCallText(key: string): Promise<void> {
    return rm(this.callPath(key), { force: true });
  }

  async callTexts(): Promise<{ key: string; callId: string }[]> {
    const texts = [];
    for (const { key } of await filesIn(join(this.folder, 'calls'))) {
      const callId = this.owners.get(key) ?? (await this.readCallText(key))?.callId;
      if (callId) this.owners.set(key, callId);
      texts.push({ key, callId: callId ?? '' });
    }
    return texts;
  }

  readSchema(tool: string, key: string): Promise<Stored | undefined> {
    return read(join(this.schemaFolder(tool), `${key}.json`));
  }

  writeSchema(tool: string, key: string, text: string): Promise<void> {
    return replaceFile(join(this.schemaFolder(tool), `${key}.json`), text);
  }

  /** Returns a tool's saved schemas, newest first. */
  schemasOf(tool: string): Promise<{ key: string; mtime: number }[]> {
    return filesIn(this.schemaFolder(tool));
  }

  private callPath(key: string): string {
    return join(this.folder, 'calls', `${key}.json`);
  }

  private schemaFolder(tool: string): string {
    return join(this.folder, 'schemas', hashOf(tool));
  }
}

async function filesIn(folder: string): Promise<{ key: string; mtime: number }[]> {
  const files = await listFiles(folder, /\.json$/);
  return files.map(({ path, modified }) => ({ key: basename(path, '.json'), mtime: modified }));
}

async function read(path: string): Promise<Stored | undefined> {
  try {
    return { text: await readFile(path, 'utf8'), mtime: Math.floor((await stat(path)).mtimeMs) };
  } catch {
    return undefined;
  }
}
