import { markOf, type Called, type ServerMark } from '../../../agents/tool-servers';
import { addIfNew, addTo } from '../../../util/groups';
import { foldName } from '../../../util/text';

/** VS Code cuts a server's name. */
export const serverKey = (server: string): string => foldName(server.slice(0, 13));

/** Identifies the server whose calls match the most tools. Another server's may match one by chance. */
export function ownMarks(
  called: readonly Called[],
  nameFor: (call: Called) => string | undefined,
): ServerMark[] {
  const seen = new Set<string>();
  const servers = new Set<string | undefined>();
  const matches = new Map<string, (ServerMark & { name: string })[]>();
  for (const record of called) {
    const key = JSON.stringify([record.tool, record.source === 'mcp' && record.endpoint]);
    const name = addIfNew(seen, key) ? nameFor(record) : undefined;
    const mark = name === undefined ? undefined : { ...markOf(record, name), name };
    servers.add(record.source === 'mcp' ? (record.endpoint ?? '') : undefined);
    if (mark) addTo(matches, serverKey(mark.server), mark);
  }
  // The proxy's record of one server is taken to be of this one, even if no tool is left to show it.
  const [only, ...others] = servers;
  if (only !== undefined && others.length === 0) return [{ server: only, prefix: '' }];
  const countOf = (marks: readonly { name: string }[]): number =>
    new Set(marks.map(({ name }) => name)).size;
  const most = Math.max(...[...matches.values()].map(countOf));
  return [...matches.values()].filter((it) => countOf(it) === most).flat();
}
