import { hasMark, markOf, nameOnServer, toolFor, type Called } from '../../../agents/tool-servers';
import type { RecordedCall } from '../../../model/call';
import type { NextTool } from '../../../inspect/replay-tool';
import type { ToolDefinition } from '../../../tools/definitions';
import { listOf } from '../../../util/text';
import { nameOf } from '../input/files';
import { ownMarks, serverKey } from './own-server';
import { warn } from '../output/terminal';
import { listNames } from '../input/tool-choice';
import { readToolFile, requireUsable } from '../input/tool-file';
import { UsageError } from '../usage-error';

export interface MatchFlags {
  readonly tool?: string | undefined;
  readonly server?: string | undefined;
  readonly baseline?: string | undefined;
  readonly failOnWorse?: boolean | undefined;
}

export interface Match extends NextTool {
  /** The same tool in the baseline. */
  readonly old: ToolDefinition | undefined;
}

/** Finds the tool of a schema file that each call is to. */
export interface SchemaMatcher {
  readonly tools: readonly ToolDefinition[];
  readonly oldTools: readonly ToolDefinition[];
  /** Returns undefined for a call to some other tool. */
  match(call: RecordedCall): Match | undefined;
  /** Warns of any doubt about which server or tool the calls so far were for. */
  warnOfServers(): void;
}

export async function createMatcher(
  schemaFile: string,
  { tool: wanted, server, baseline, failOnWorse }: MatchFlags,
  called: readonly Called[],
): Promise<SchemaMatcher> {
  const calls = { called, server };
  const old = baseline === undefined ? undefined : await readToolFile(baseline, wanted, calls);
  // The tool that `--tool` names in the baseline may be gone from the new file.
  const oldName = wanted && old?.tools[0]?.name;
  const next = await readToolFile(schemaFile, oldName ?? wanted, calls, oldName !== undefined);
  // With either flag, a tool without a schema is a change to judge, and not a mistake in the command.
  if (!old && !failOnWorse && !next.tools.some(({ inputSchema }) => inputSchema)) {
    const names = listNames(next.tools.map(({ name }) => name));
    throw new UsageError(
      `${nameOf(schemaFile)} has no "inputSchema", "input_schema" or "parameters" for ${names}.`,
    );
  }
  const rivals = [...next.rivals, ...(old?.rivals ?? [])];
  const nameFor = (call: Called): string | undefined => toolFor(call, rivals, server)?.name;
  // A baseline says which tools there were. Without one, that is inferred from the calls.
  const infersRemoval = failOnWorse === true && next.isList && !old;
  const marks = infersRemoval && server === undefined ? ownMarks(called, nameFor) : [];
  const isOurs = (call: Called): boolean =>
    server === undefined
      ? marks.some((it) => hasMark(call, it))
      : nameOnServer(call, server) !== undefined;
  const servers = new Map<string, string>();

  return {
    tools: next.tools,
    oldTools: old?.tools ?? [],
    match(call) {
      const name = nameFor(call.record);
      const [tool, oldTool] = [next, old].map((file) => file?.tools.find((it) => it.name === name));
      if (name === undefined || (!tool && !oldTool))
        return infersRemoval && isOurs(call.record) && wasOffered(call)
          ? { tool: undefined, old: undefined }
          : undefined;
      const { server: named } = markOf(call.record, name);
      servers.set(serverKey(named), named);
      if (tool) requireUsable(schemaFile, tool);
      return { tool, old: oldTool, isOddlyKeyed: next.oddlyKeyed.includes(name) };
    },
    warnOfServers() {
      if (server !== undefined || servers.size < 2) return;
      const names = [...servers.values()].map((it) => it || 'none');
      warn(
        `The tools match calls under several servers' prefixes: ${listOf(names, 'and')}. Name yours with --server.`,
      );
    },
  };
}

/** A model may also call a tool that never existed. */
function wasOffered({ record: { fate }, schema }: RecordedCall): boolean {
  return schema !== undefined || !['rejected', 'failed', 'withheld'].includes(fate);
}
