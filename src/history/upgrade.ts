import { LRUCache } from 'lru-cache';
import type { Agent } from '../agents/agent';
import { claudeCode } from '../agents/claude-code';
import { codex } from '../agents/codex';
import { copilotChat } from '../agents/copilot-chat';
import { NOTICE, QUOTING, readChatResult, readReturn } from '../agents/copilot-chat/results';
import { copilotCli } from '../agents/copilot-cli';
import { qwenCode } from '../agents/qwen-code';
import { resultNotKnown } from '../agents/results';
import type { Repair, RepairAction } from '../engine/types';
import { isLogged, type CallRecord } from '../model/call';
import { endingOf, type CallResult, type Cause, type Fate } from '../model/result';

// Upgrades records in the first release's format, which lack an agent and a cause, and mark many
// failures as successes. Only the decoder imports this file.

/** The agents whose logs such a record can come from. */
const LOGGING_AGENTS = [copilotChat, copilotCli, claudeCode, codex, qwenCode];

type StoredCall = Pick<CallRecord, 'tool' | 'source'>;
export type StoredResult = Omit<CallResult, 'fate' | 'cause'> & {
  readonly fate: Fate;
  readonly cause?: Cause | undefined;
};

/** In that format, this message is the only sign of a call in text that was never closed. */
const UNCLOSED_LEAK = "The call was written into the reply's text, and ends before it is closed.";
const SHORTENED_LENGTH = 3999;

/** The action of each kind of repair. Kinds that are not listed replace a value. */
const ACTIONS = new Map<string, RepairAction>([
  ['key-spelling', 'rename'],
  ['null-for-optional', 'remove'],
  ['unflatten-keys', 'merge'],
]);

/** The old-format calls read so far. Their late results cannot be read without knowing the tool. */
const firstCalls = new Map<string, StoredCall>();
let owners: LRUCache<string, readonly Agent[]> | undefined;

export function upgradeCall(record: CallRecord): CallRecord {
  const { id, tool, source, agent, log } = record;
  const isFirst = !agent && !log;
  if (isFirst) firstCalls.set(id, { tool, source });
  else firstCalls.delete(id);
  const leak = record.leak ?? leakIn(record);
  return Object.assign(
    record,
    { repairs: record.repairs.map(withAction) },
    leak && { leak },
    isFirst && readAgain(record, record),
  );
}

export function upgradeLateResult(id: string, stored: StoredResult): CallResult {
  const call = firstCalls.get(id);
  return {
    ...stored,
    ...((call && readAgain(call, stored)) ?? endingOf(stored.fate, stored.cause)),
  };
}

function withAction(repair: Repair): Repair {
  return 'before' in repair && !repair.action
    ? { ...repair, action: ACTIONS.get(repair.kind) ?? 'replace' }
    : repair;
}

function leakIn({ repairs, problems }: CallRecord): CallRecord['leak'] {
  if (problems?.[0]?.message === UNCLOSED_LEAK) return { format: 'plain', isCut: true };
  const recovery = repairs.find(({ kind }) => kind === 'leaked-call');
  return (
    recovery && { format: / as (.+) text\.$/.exec(recovery.reason)?.[1] ?? 'plain', isCut: false }
  );
}

/** Rereads a result from its text, if that reveals more than was stored. */
function readAgain(call: StoredCall, stored: StoredResult): CallResult | undefined {
  const { fate, cause, agent, result: text } = stored;
  if (cause || agent || (fate !== 'ran' && fate !== 'failed' && fate !== 'rejected'))
    return undefined;
  const { tool } = call;
  const better = agentsOf(call)
    .map((it) => {
      if (it === copilotChat) return readChatResultAgain(tool, stored);
      const isError = fate === 'failed';
      return fate === 'rejected' || text === undefined
        ? undefined
        : it.readResult({ tool, text, isError });
    })
    .find((it) => it && (it.fate !== fate || (it.cause ?? 'other') !== 'other'));
  return better && { ...endingOf(better.fate, better.cause), wasRun: better.wasRun };
}

/**
 * Rereads a Copilot Chat result. The old format counts any text that starts like a notice as one,
 * and everything else as a success.
 */
function readChatResultAgain(
  tool: string,
  { fate, result: text }: StoredResult,
): CallResult | undefined {
  if (text === undefined) return fate === 'ran' ? readReturn(tool) : undefined;
  if (fate === 'rejected' && !NOTICE.test(text)) return undefined;
  const isError = fate !== 'ran' && !(QUOTING.includes(tool) && NOTICE.test(text));
  const result = readChatResult({ tool, text, isError: isError || undefined });
  const hasLostExitCode =
    tool === 'run_in_terminal' && text.length >= SHORTENED_LENGTH && text.endsWith('…');
  return result.fate === 'ran' && hasLostExitCode ? resultNotKnown(text) : result;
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
