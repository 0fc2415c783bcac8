import { checkToolCall } from '../engine/check';
import { toolsCalled, type FileTool } from '../history/schema-file';
import { readCalls, readTools } from './input';
import { chooseTool, listNames } from './tool-choice';
import { UsageError } from './usage-error';

export interface SchemaMatcher {
  readonly tools: readonly FileTool[];
  /** The tool of the schema file that a call's name means. */
  match(called: string): FileTool | undefined;
}

export async function createMatcher(
  schemaFile: string,
  wanted: string | undefined,
  logs: readonly string[],
): Promise<SchemaMatcher> {
  const all = await readTools(schemaFile);
  const isBare = all.length === 1 && all[0]?.name === undefined;
  const name = wanted ?? (isBare ? await onlyToolIn(logs, schemaFile) : undefined);
  const tools = name === undefined ? all : [chooseTool(schemaFile, all, name)];
  if (!tools.some(({ inputSchema }) => inputSchema)) {
    const names = listNames(tools.map((tool) => tool.name));
    throw new UsageError(
      `${schemaFile} has no "inputSchema", "input_schema" or "parameters" for ${names}.`,
    );
  }
  // The others stay in the running, so that a call to `get_issue` is never taken for one to `issue`.
  const rivals = isBare ? tools : all;
  const usable = new Set<FileTool>();
  return {
    tools,
    match(called) {
      const [match] = toolsCalled(called, rivals);
      const tool = match && tools.find((it) => it.name === match.name);
      if (tool?.inputSchema && !usable.has(tool)) {
        const verdict = checkToolCall({ name: called, inputSchema: tool.inputSchema }, {});
        // A check that cannot fail must not pass for one that did not.
        if (verdict.outcome === 'unchecked')
          throw new UsageError(`${schemaFile}: ${verdict.reason}`);
        usable.add(tool);
      }
      return tool;
    },
  };
}

async function onlyToolIn(
  logs: readonly string[],
  schemaFile: string,
): Promise<string | undefined> {
  const names = new Set<string>();
  for await (const { record } of readCalls(logs, { isFirstPass: true }))
    if (record.tool) names.add(record.tool);
  if (names.size <= 1) return [...names][0];
  throw new UsageError(
    `${schemaFile} does not name its tool, and the calls are to ${listNames(names)}. Pick one with --tool.`,
  );
}
