import { setTimeout as sleep } from 'node:timers/promises';
import * as vscode from 'vscode';
import { chatGateway, type ChatGatewayHost } from '../../../gateway/chat/handler';
import { SharedPort } from '../../../gateway/chat/shared-port';
import { jsonEqual, type JsonObject } from '../../../util/json';
import { messageOf } from '../../../util/text';
import { UserError } from '../commands/user-error';
import type { Group } from '../provider/offered-model';
import { AccessStore, newAccess, type Access } from './access';
import { CHAT_GROUP, chatModels, isChatGroup, portOf, withdrawnModels } from './chat-group';
import {
  FILE_KEY,
  hasDirectEndpoints,
  ownDirectEndpoints,
  setDirectEndpoints,
} from './editor-settings';
import { closeGroupsFile, findGroupsFile, GROUPS_FILE, GroupsFile } from './groups-file';
import { isEndpointGroup } from './groups-text';
import { startKeeper } from './start-keeper';

/** How long Copilot Chat may take to wake and offer its vendor. */
const VENDOR_WAIT_MS = 60_000;
/** The process that starts this window's extensions also starts the chat's agents. */
const EDITOR_PID = process.ppid;

export interface RemoteChatHost extends Omit<ChatGatewayHost, 'token'> {
  readonly context: Pick<vscode.ExtensionContext, 'globalState' | 'secrets'>;
  readGroups(): Promise<readonly Group[]>;
  /** Reports an error in work that no command is waiting for. */
  onError(this: void, error: unknown): void;
  /** Called when the gateway has left a port that another program had taken. */
  onMoved(): void;
}

/** The set-up as it is currently stored. */
interface SetUp {
  readonly file: GroupsFile;
  readonly store: AccessStore;
  readonly access: Access | undefined;
  readonly groups: readonly JsonObject[];
  readonly group: JsonObject | undefined;
}

/**
 * Offers the endpoints' models to a remote window's Copilot harness, through an editor group that
 * points to a gateway in Toolmend. It is on for as long as that group exists.
 */
export class RemoteChat implements vscode.Disposable {
  private served: { readonly access: Access; readonly port: SharedPort } | undefined;
  private hasStarted = false;
  private queue: Promise<unknown> = Promise.resolve();

  constructor(private readonly host: RemoteChatHost) {}

  get url(): string | undefined {
    return this.served && `http://127.0.0.1:${this.served.access.port}`;
  }

  turnOn(): Promise<void> {
    return this.inTurn(async () => {
      const setUp = await this.read(await this.findFile());
      const { groups, group, access } = setUp;
      if (!group && groups.some(({ name, vendor }) => jsonEqual({ name, vendor }, CHAT_GROUP)))
        throw new UserError(
          `A Custom Endpoint group of yours is named "${CHAT_GROUP.name}", which Toolmend needs. Rename yours first.`,
        );
      const changedSetting = hasDirectEndpoints()
        ? access?.changedSetting
        : { value: ownDirectEndpoints() };
      await this.renew(setUp, changedSetting);
      if (!hasDirectEndpoints()) await setDirectEndpoints(true);
    });
  }

  /** Removes the set-up. Returns false if there was nothing to undo. */
  turnOff(): Promise<boolean> {
    return this.inTurn(async () => {
      const setUp = await this.read(await this.findFile());
      await this.remove(setUp);
      return setUp.group !== undefined;
    });
  }

  /** Holds the gateway's port, or else withdraws the models that lead to it. */
  secure(): Promise<void> {
    return this.inTurn(async () => {
      const file = this.knownFile();
      const access = file && (await new AccessStore(this.host.context.secrets, file.uri).read());
      if (access) await this.holdOrWithdraw(file, access);
    }).catch(this.host.onError);
  }

  /** Brings the gateway and the group up to date. A window that has the focus takes the port. */
  refresh(): Promise<void> {
    return this.inTurn(async () => {
      const isStarting = !this.hasStarted;
      this.hasStarted = true;
      // Another browser may have set it up, and keeps its own storage.
      const isWorthALook = isStarting && vscode.env.remoteName && hasDirectEndpoints();
      const file = this.knownFile() ?? (isWorthALook ? await this.findFile() : undefined);
      if (file) await this.follow(await this.read(file), isStarting);
    }).catch(this.host.onError);
  }

  dispose(): void {
    this.served?.port.close();
    this.served = undefined;
  }

  private async follow(setUp: SetUp, isStarting: boolean): Promise<void> {
    const { file, access, groups, group } = setUp;
    const { focused } = vscode.window.state;
    const urls = groups.filter(isEndpointGroup).map(({ url }) => url);
    // Only a focused window removes the set-up, since another may just be rewriting the group.
    if (!group || urls.length === 0) return focused ? this.remove(setUp) : undefined;
    const isOurs = access && (portOf(group) ?? access.port) === access.port;
    // Another's group is only taken over at start-up, or two browsers would fight over it forever.
    if (!isOurs) return isStarting ? this.renew(setUp, access?.changedSetting) : undefined;
    const isHeld = await this.holdOrWithdraw(file, access);
    const endpoints = await this.host.readGroups();
    // In code-server, a window does not learn of the endpoints that another has added.
    if (
      !focused ||
      !jsonEqual(
        endpoints.map((it) => it.configuration.url),
        urls,
      )
    )
      return;
    if (!isHeld || !(await this.serve(access, 'take'))) {
      await this.renew(setUp, access.changedSetting);
      return this.host.onMoved();
    }
    // For a local window, `localhost` is another machine, with other models.
    if (!vscode.env.remoteName) return;
    const models = chatModels(endpoints, access.port, group.models);
    if (!jsonEqual(models, group.models)) await file.change(isChatGroup, models);
  }

  /** Serves the port. If that fails, no prompt may go there, so the group's models are withdrawn. */
  private async holdOrWithdraw(file: GroupsFile, access: Access): Promise<boolean> {
    let isHeld = false;
    try {
      return (isHeld = await this.serve(access, 'wait'));
    } finally {
      if (!isHeld) await withdraw(file, access.port);
    }
  }

  /**
   * Rewrites the group with a new port and token, since the old port's holder may have seen the
   * token.
   */
  private async renew(
    { file, store, group }: SetUp,
    changedSetting: JsonObject | undefined,
  ): Promise<void> {
    const access = await newAccess(changedSetting);
    const models = chatModels(await this.host.readGroups(), access.port, group?.models);
    // The old group goes first, since serving the new port gives up the old one.
    await file.change(isChatGroup);
    try {
      if (!(await this.serve(access, 'take')))
        throw new UserError(`Another program has just taken port ${access.port}. Try again.`);
      await addGroup(file, {
        ...CHAT_GROUP,
        apiType: 'chat-completions',
        apiKey: access.token,
        models,
      });
    } catch (error) {
      await this.release();
      throw error;
    }
    await store.write(access);
  }

  private async remove({ file, store, access, group }: SetUp): Promise<void> {
    if (group) await file.change(isChatGroup);
    await this.release();
    if (!access) return;
    if (access.changedSetting && ownDirectEndpoints() === true)
      await setDirectEndpoints(access.changedSetting.value);
    await store.write(undefined);
  }

  private async serve(access: Access, intent: 'take' | 'wait'): Promise<boolean> {
    const { port, token } = access;
    if (this.served?.access.token !== token) {
      await this.release();
      const handle = chatGateway({ ...this.host, token });
      const onDropped = (): void => void this.refresh();
      const options = { port, token, editor: EDITOR_PID, handle, startKeeper, onDropped };
      this.served = { access, port: new SharedPort(options) };
    }
    return this.served.port.join(intent);
  }

  private async release(): Promise<void> {
    await this.served?.port.release();
    this.served = undefined;
  }

  private async read(file: GroupsFile): Promise<SetUp> {
    const store = new AccessStore(this.host.context.secrets, file.uri);
    // The access is read first, since another window stores it after adding the group.
    const [access, groups] = [await store.read(), await file.read()];
    return { file, store, access, groups, group: groups.find(isChatGroup) };
  }

  private knownFile(): GroupsFile | undefined {
    const uri = this.host.context.globalState.get<string>(FILE_KEY);
    return uri ? new GroupsFile(vscode.Uri.parse(uri)) : undefined;
  }

  private async findFile(): Promise<GroupsFile> {
    const file = await findGroupsFile();
    await this.host.context.globalState.update(FILE_KEY, file.uri.toString());
    return file;
  }

  private inTurn<T>(work: () => Promise<T>): Promise<T> {
    const result = this.queue.then(work);
    this.queue = result.catch(() => {});
    return result;
  }
}

async function withdraw(file: GroupsFile, port: number): Promise<void> {
  const leadsThere = (it: JsonObject): boolean => isChatGroup(it) && portOf(it) === port;
  const group = (await file.read()).find(leadsThere);
  if (!group) return;
  await closeGroupsFile();
  await file.change(leadsThere, withdrawnModels(group));
}

async function addGroup(file: GroupsFile, group: JsonObject): Promise<void> {
  for (const end = Date.now() + VENDOR_WAIT_MS; ; await sleep(200)) {
    try {
      return await file.add(group);
    } catch (error) {
      if (/Vendor \w+ not found/.test(messageOf(error)) && Date.now() < end) continue;
      throw new UserError(
        `The editor did not take Toolmend's group into ${GROUPS_FILE}: ${messageOf(error)}`,
      );
    }
  }
}
