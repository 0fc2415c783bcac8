import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { FindSchema } from '../../agents/agent';
import { toolmendHome } from '../../history/home';
import { replaceFile } from '../../history/replace-file';
import { asList, asObject, asText } from '../../util/fields';
import { isWithin, withRealPaths } from '../../util/files';
import { getOwn, isObject, jsonEqual, parseJson, type JsonObject } from '../../util/json';
import { isRunning } from '../../util/processes';

// The Copilot harness gives a hook no schemas, so each window writes those of its extensions' tools
// to a file named after its process.

const FILE_NAME = /^(\d+)\.json$/;

interface WindowTools {
  readonly folders: readonly string[];
  /** The tools' schemas, by the names that the harness shows the model. */
  readonly tools: JsonObject;
}

export const toolsFolder = (): string => join(toolmendHome(), 'editor-tools');
const fileOf = (pid: number): string => join(toolsFolder(), `${pid}.json`);

export async function shareEditorTools(shared: WindowTools): Promise<void> {
  for (const pid of windowIds()) if (!isRunning(pid)) rmSync(fileOf(pid), { force: true });
  await replaceFile(fileOf(process.pid), JSON.stringify(shared));
}

export function withdrawEditorTools(): void {
  rmSync(fileOf(process.pid), { force: true });
}

/**
 * Finds schemas in the windows that have this folder open, or else in all. Conflicts give no
 * schema.
 */
export function editorSchemas(folder: string | undefined): FindSchema {
  return (tool) => {
    const windows = windowIds().filter(isRunning).map(readWindow);
    const own = windows.filter(({ folders }) => folder && isWithin(folder, withRealPaths(folders)));
    const [schema, ...others] = (own.length > 0 ? own : windows)
      .map(({ tools }) => getOwn(tools, tool))
      .filter(isObject);
    return schema && others.every((it) => jsonEqual(it, schema))
      ? { schema, origin: 'editor' }
      : undefined;
  };
}

function windowIds(): number[] {
  try {
    return readdirSync(toolsFolder()).flatMap((name) => Number(FILE_NAME.exec(name)?.[1]) || []);
  } catch {
    // No window has been open yet.
    return [];
  }
}

function readWindow(pid: number): WindowTools {
  const { folders, tools } = asObject(parseJson(readFileSync(fileOf(pid), 'utf8')));
  return { folders: asList(folders).map(asText), tools: asObject(tools) };
}
