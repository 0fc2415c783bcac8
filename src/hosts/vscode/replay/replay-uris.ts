// A replay's state is encoded in its editors' URIs, so it lasts as long as they do, even across a
// reload. No URI holds any of a call's arguments.
import { randomBytes } from 'node:crypto';
import * as vscode from 'vscode';
import { asObject } from '../../../util/fields';
import { parseJson } from '../../../util/json';
import { flatUri } from '../views/flat-file-system';

export const REPLAY_SCHEME = 'toolmend-replay';

/** A schema in a document that may be edited, closed and opened again at any time. */
export interface SchemaSource {
  readonly uri: string;
  readonly name: string;
  /** Which of the document's tools is meant, if they have names. */
  readonly toolName?: string | undefined;
}

export type ReplayFile =
  | { type: 'schema'; key: string; tool: string }
  | { type: 'arguments'; key: string; tool: string; callId: string; source: SchemaSource };

export function newKey(): string {
  return randomBytes(8).toString('hex');
}

export function uriOf(file: ReplayFile): vscode.Uri {
  // Part of the key tells two replays of one tool apart in their tabs.
  const name = `${file.tool}.${file.key.slice(0, 4)}.${file.type}.json`;
  const query = Buffer.from(JSON.stringify(file)).toString('base64url');
  return flatUri(REPLAY_SCHEME, name, query);
}

export function replayFileOf(uri: vscode.Uri): ReplayFile | undefined {
  if (uri.scheme !== REPLAY_SCHEME) return undefined;
  const file = asObject(parseJson(Buffer.from(uri.query, 'base64url').toString()));
  const { type, key, tool, callId } = file;
  // The key is validated because it becomes a file name.
  if (typeof key !== 'string' || !/^[\da-f]+$/.test(key) || typeof tool !== 'string')
    return undefined;
  if (type === 'schema') return { type, key, tool };
  const source = schemaSourceOf(file.source);
  return type === 'arguments' && typeof callId === 'string' && source
    ? { type, key, tool, callId, source }
    : undefined;
}

/** Reads a source back from where the editor kept it. */
export function schemaSourceOf(value: unknown): SchemaSource | undefined {
  const { uri, name, toolName } = asObject(value);
  if (typeof uri !== 'string' || typeof name !== 'string') return undefined;
  return { uri, name, toolName: typeof toolName === 'string' ? toolName : undefined };
}
