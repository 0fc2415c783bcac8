import * as vscode from 'vscode';
import { AGENTS } from '../../../agents';
import { recentLogsOf } from '../../../logs/found-logs';
import { isReal } from '../../../model/call';
import type { Summary } from '../../../model/summary';
import type { FileInfo } from '../../../util/files';
import { currentSettings } from '../settings';

const DAY_MS = 86_400_000;

/** Returns the time of the oldest calls that the history would keep. */
const since = (): number => Date.now() - currentSettings()['history.maxDays'] * DAY_MS;

/** Makes the empty panel offer the agents that have logs on this machine. */
export async function offerFoundLogs(): Promise<void> {
  for (const agent of AGENTS.filter((it) => it.allLogs)) {
    const hasLogs = (await recentLogsOf(agent, since())).length > 0;
    await vscode.commands.executeCommand('setContext', `toolmend.found.${agent.id}`, hasLogs);
  }
}

/** Returns the recent logs of one agent, or of all if no id is given. */
export async function foundLogs(agentId: unknown): Promise<FileInfo[]> {
  const agents = AGENTS.filter(({ id }) => typeof agentId !== 'string' || id === agentId);
  return (await Promise.all(agents.map((it) => recentLogsOf(it, since())))).flat();
}

/**
 * Whether this machine has logs from before these calls. Without an import,
 * only the last week of the open workspace is read.
 */
export async function hasOlderLogs(calls: readonly Summary[]): Promise<boolean> {
  const oldest = calls.find(isReal)?.time ?? 0;
  return (await foundLogs(undefined)).some(({ modified }) => modified < oldest);
}
