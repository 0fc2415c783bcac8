import { nameOnServer, toolFor, type Called } from '../../../agents/tool-servers';
import { toolsCalled } from '../../../agents/tools-called';
import type { ToolDefinition } from '../../../tools/definitions';
import { isBareSchema } from '../../../tools/schema-file';
import { listOf } from '../../../util/text';
import { UsageError } from '../usage-error';

const MAX_LISTED = 40;

export function listNames(names: Iterable<string | undefined>): string {
  const all = [...new Set(names)].map((name) => name || 'an unnamed tool');
  const more = all.length > MAX_LISTED ? [`${all.length - MAX_LISTED} more`] : [];
  return listOf([...all.slice(0, MAX_LISTED), ...more], 'and');
}

/** The one tool of a schema file that is meant. */
export function chooseTool(
  file: string,
  tools: readonly ToolDefinition[],
  wanted: string | undefined,
): ToolDefinition {
  const [tool, rival] =
    wanted === undefined || isBareSchema(tools) ? tools : toolsCalled(wanted, tools);
  if (tool && !rival) return { ...tool, name: tool.name ?? wanted };
  const names = listNames(tools.map(({ name }) => name));
  throw new UsageError(
    tool
      ? `${file} has several tools: ${names}. Pick one with --tool.`
      : `${file} has no tool named ${wanted}. It has ${names}.`,
  );
}

/** Whether a call passes `--tool` and `--server`. */
export function isChosenCall(
  call: Called,
  { tool, server }: { readonly tool?: string | undefined; readonly server?: string | undefined },
): boolean {
  if (server !== undefined && nameOnServer(call, server) === undefined) return false;
  return (
    tool === undefined ||
    call.tool === tool ||
    toolFor(call, [{ name: tool, inputSchema: undefined }], server) !== undefined
  );
}

/** A misspelt name must not pass for a tool that has no problems. */
export function noMatch(
  {
    tools,
    server,
  }: { readonly tools: readonly (string | undefined)[]; readonly server?: string | undefined },
  called: ReadonlySet<string>,
): UsageError {
  const wanted = [
    tools.some(Boolean) && listNames(tools),
    server !== undefined && `the server ${server}`,
  ];
  const found = called.size > 0 ? `The calls are to ${listNames(called)}.` : 'There are no calls.';
  return new UsageError(
    `No call matched ${wanted.filter(Boolean).join(' of ') || 'the schema'}. ${found}`,
  );
}

/** The tool's name with its server's, which the proxy records separately. */
export function shownName({ tool, source, endpoint }: Called): string {
  return source === 'mcp' && endpoint ? `${tool} (${endpoint})` : tool;
}
