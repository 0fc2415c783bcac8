import { nameOnServer, type Called } from '../../../agents/tool-servers';
import { checkToolCall } from '../../../engine/check';
import { definitionOf, hasOddKey, type ToolDefinition } from '../../../tools/definitions';
import { isBareSchema } from '../../../tools/schema-file';
import { UsageError } from '../usage-error';
import { nameOf, readTools } from './files';
import { chooseTool, listNames } from './tool-choice';

export interface ToolFile {
  /** The tools that `--tool` selects. */
  readonly tools: readonly ToolDefinition[];
  /** Unselected tools are matched too, so that a call to `get_issue` is never taken for one to `issue`. */
  readonly rivals: readonly ToolDefinition[];
  readonly isList: boolean;
  /** The names of the tools whose schema an MCP client would not find. */
  readonly oddlyKeyed: readonly unknown[];
}

/** Where the name of a bare schema's tool is looked for. */
interface Calls {
  readonly called: readonly Called[];
  readonly server: string | undefined;
}

/** @param mayLack A file without the wanted tool has no tools, and is no error. */
export async function readToolFile(
  file: string,
  wanted: string | undefined,
  calls: Calls,
  mayLack = false,
): Promise<ToolFile> {
  const entries = await readTools(file);
  const all = entries.map(definitionOf);
  const isBare = isBareSchema(all);
  const only = wanted ?? (isBare ? onlyToolIn(calls, file) : undefined);
  const isGone = mayLack && !isBare && !all.some(({ name }) => name === only);
  const tools = only === undefined ? all : isGone ? [] : [chooseTool(file, all, only)];
  return {
    tools,
    rivals: isBare ? tools : all,
    isList: only === undefined && entries.every(({ isListed }) => isListed),
    oddlyKeyed: entries.filter((it) => hasOddKey(it, entries)).map(({ fields }) => fields.name),
  };
}

function onlyToolIn({ called, server }: Calls, file: string): string | undefined {
  const names = new Set<string>();
  for (const record of called) {
    const name = server === undefined ? record.tool : nameOnServer(record, server);
    if (name) names.add(name);
  }
  if (names.size <= 1) return [...names][0];
  throw new UsageError(
    `${nameOf(file)} does not name its tool, and the calls are to ${listNames(names)}. Pick one with --tool.`,
  );
}

const usable = new WeakSet<ToolDefinition>();

/** A check that matched no call must not look like one that passed. */
export function requireUsable(file: string, tool: ToolDefinition): void {
  const { name = 'the tool', inputSchema } = tool;
  if (!inputSchema || usable.has(tool)) return;
  const verdict = checkToolCall({ name, inputSchema }, {});
  if (verdict.outcome === 'unchecked')
    throw new UsageError(`${nameOf(file)}, ${name}: ${verdict.reason}`);
  usable.add(tool);
}
