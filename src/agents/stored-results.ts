import { LRUCache } from 'lru-cache';
import { causeFor } from '../model/build-call';
import { isLogged, type CallRecord, type CallResult } from '../model/call';
import { withoutFalseAlarm, type ReviseResult } from '../history/results';
import { LOGGING_AGENTS } from '.';
import type { Agent } from './agent';
import { copilotChat } from './copilot-chat';
import { copilotCli } from './copilot-cli';

type StoredCall = Parameters<ReviseResult>[0];

let owners: LRUCache<string, readonly Agent[]> | undefined;

/**
 * The first release stored neither an agent nor a cause, and took many failures for calls that
 * ran. Its results are read again from their text.
 */
export function reviseResult(call: StoredCall, stored: CallResult): CallResult {
  const { fate, cause, result: text } = stored;
  const isRevisable = fate === 'ran' || fate === 'failed' || fate === 'rejected';
  const isOfLaterRelease = Boolean(cause ?? call.agent ?? stored.agent ?? call.log);
  if (!isRevisable || isOfLaterRelease) return stored;
  const readings = agentsOf(call).map(
    (agent): CallResult =>
      agent.readStored?.(call.tool, stored) ??
      (fate === 'rejected' || text === undefined
        ? stored
        : agent.readResult({ tool: call.tool, text, isError: fate === 'failed' })),
  );
  const best = readings.find((it) => it.fate !== fate || (it.cause ?? 'other') !== 'other');
  const revised = best ?? { fate, cause: causeFor(fate, undefined) };
  return revised.fate === fate && !revised.cause
    ? stored
    : { ...stored, fate: revised.fate, cause: revised.cause, wasRun: revised.wasRun };
}

/** A stored record as this release would have made it. */
export function reviseRecord(record: CallRecord): CallRecord {
  const revised = reviseResult(record, record);
  return withoutFalseAlarm(revised === record ? record : { ...record, ...revised });
}

/** The agents that may have made the call. */
function agentsOf({ source, tool }: StoredCall): readonly Agent[] {
  if (source === 'hook') return [copilotCli];
  if (source === 'endpoint' || source === 'wrapped' || source === 'api') return [copilotChat];
  if (!isLogged({ source })) return [];
  owners ??= new LRUCache({ max: 1000 });
  const found = owners.get(tool) ?? ownersOf(tool);
  owners.set(tool, found);
  return found;
}

function ownersOf(tool: string): readonly Agent[] {
  // Copilot Chat's names for MCP tools start with `mcp_`, and Claude Code's with `mcp__`.
  if (tool.startsWith('mcp__')) return LOGGING_AGENTS.filter((agent) => agent !== copilotChat);
  if (tool.startsWith('mcp_')) return [copilotChat];
  const found = LOGGING_AGENTS.filter((agent) => agent.schemas?.()(tool)?.origin === 'snapshot');
  return found.length > 0 ? found : LOGGING_AGENTS;
}
