import { listOf } from '../engine/words';
import { toolsCalled, type FileTool } from '../history/schema-file';
import { UsageError } from './usage-error';

const MAX_LISTED = 40;

export function listNames(names: Iterable<string | undefined>): string {
  const all = [...new Set(names)].map((name) => name || 'an unnamed tool');
  const more = all.length > MAX_LISTED ? [`${all.length - MAX_LISTED} more`] : [];
  return listOf([...all.slice(0, MAX_LISTED), ...more], 'and');
}

/** The one tool of a schema file that is meant. */
export function chooseTool(
  file: string,
  tools: readonly FileTool[],
  wanted: string | undefined,
): FileTool {
  const isBare = tools.length === 1 && tools[0]?.name === undefined;
  const [tool, rival] = wanted === undefined || isBare ? tools : toolsCalled(wanted, tools);
  if (tool && !rival) return { ...tool, name: tool.name ?? wanted };
  const names = listNames(tools.map(({ name }) => name));
  throw new UsageError(
    tool
      ? `${file} has several tools: ${names}. Pick one with --tool.`
      : `${file} has no tool named ${wanted}. It has ${names}.`,
  );
}
