import { randomBytes } from 'node:crypto';
import type * as vscode from 'vscode';
import { findFreePort } from '../../../gateway/chat/shared-port';
import { asCount, asObject, asText } from '../../../util/fields';
import { isObject, parseJson, type JsonObject } from '../../../util/json';

/** How the chat reaches the gateway. All windows of a profile share it. */
export interface Access {
  readonly port: number;
  readonly token: string;
  /**
   * Set if Toolmend turned direct endpoints on. Its `value` is what the user's settings had before.
   */
  readonly changedSetting: JsonObject | undefined;
}

export async function newAccess(changedSetting: JsonObject | undefined): Promise<Access> {
  return {
    port: await findFreePort(),
    token: randomBytes(32).toString('base64url'),
    changedSetting,
  };
}

/**
 * Keeps the access in the editor's secret storage. Profiles share that, but not their groups file.
 */
export class AccessStore {
  private readonly name: string;

  constructor(
    private readonly secrets: vscode.SecretStorage,
    groupsFile: vscode.Uri,
  ) {
    this.name = `chat gateway ${groupsFile.path}`;
  }

  async read(): Promise<Access | undefined> {
    const stored = asObject(parseJson((await this.secrets.get(this.name)) ?? ''));
    const [port, token] = [asCount(stored.port), asText(stored.token)];
    const changedSetting = isObject(stored.changedSetting) ? stored.changedSetting : undefined;
    return port && token ? { port, token, changedSetting } : undefined;
  }

  async write(access: Access | undefined): Promise<void> {
    await (access
      ? this.secrets.store(this.name, JSON.stringify(access))
      : this.secrets.delete(this.name));
  }
}
