import type { Tool } from '../engine/types';
import { foldName } from '../util/text';

const NAMESPACE = /^(?:to=)?\.?(?:functions?|tools?|default_api)[.:/]/i;

/** Matches tokens stuck to a name. Text between tags is not matched, since it may be arguments. */
const GLUED_ON = /(?::\d+|\(\)|<\|channel\|>\w+|<[^<>]{1,40}>|\s)+$|^(?:<[^<>]{1,40}>|\s)+/g;

/** Matches a Kimi id such as `functions.shell:3` that has lost its punctuation. */
const MANGLED_ID = /^functions(?:[^._].*|.+[_:]\d*)\d$/;
/**
 * Matches prose that a server took for the start of the name. Other tags could hold another call.
 */
const RUN_IN = /^(?:[^<]|<\/?think>)*(?:<tool_call>)+(?=\s*[\w.-]+\s*$)/;
const MAX_LENGTH = 5000;

export interface KnownTool extends Tool {
  /** True if the model can load unlisted tools, so an unknown name may still be right. */
  readonly hasDeferredRivals?: boolean;
}

/** The tool of that name, or else the only one that it is a misspelling of. */
export function findTool(name: string, tools: readonly KnownTool[]): Tool | undefined {
  const exact = tools.find((tool) => tool.name === name);
  if (exact || name.length > MAX_LENGTH) return exact;
  // If the words start with a tool's name, they are that tool's arguments.
  const [words = ''] = RUN_IN.exec(name) ?? [];
  if (tools.some((it) => it.name === /^[\w.-]+/.exec(words)?.[0])) return undefined;
  const own = name.slice(words.length);
  if (own.length > 300) return undefined;
  const clean = own.replace(GLUED_ON, '');
  const bare = clean.replace(NAMESPACE, '');
  const spelledLike = (text: string): Tool[] =>
    tools.filter((tool) => foldToolName(tool.name) === foldToolName(text));
  // What looks like a namespace may be part of another tool's name.
  const rivals =
    bare === clean ? [] : [...spelledLike(clean), ...spelledLike(clean.replace(/[.:/]/g, ''))];
  const matches = new Set([...rivals, ...spelledLike(bare)]);
  if (matches.size === 1) return [...matches][0];
  if (matches.size > 1)
    return tools.find((tool) => tool.name === (rivals.length > 0 ? clean : bare));

  const [only, other] = MANGLED_ID.test(clean) ? tools.filter((it) => isInId(it.name, clean)) : [];
  if (only) return other ? undefined : only;
  const mayBeUnlisted = tools.some((it) => it.hasDeferredRivals || /tool_?search/i.test(it.name));
  return mayBeUnlisted ? undefined : withPrefix(bare, tools);
}

function isInId(name: string, id: string): boolean {
  const rest = id.replace(/^functions[._]?/, '');
  return rest.startsWith(name) && /^(?:[_:]?\d+)?$/.test(rest.slice(name.length));
}

/** The only tool that has this name behind its server's prefix. */
function withPrefix(name: string, tools: readonly Tool[]): Tool | undefined {
  const [only, other] = tools.filter(
    (it) => it.name.endsWith(name) && /[_.-]$/.test(it.name.slice(0, -name.length)),
  );
  // If there is a `Write` tool, `write_file` means that and not a remote server's tool.
  const verb = foldToolName(name.replace(/_(?:files?|dir|directory|command)$/, ''));
  if (tools.some((it) => foldToolName(it.name) === verb)) return undefined;
  // In `delete_file` or `delete-file`, the first word is not a server's name.
  const joint = name.includes('_') ? /(?:__|[.-]|^mcp_[^_]+_)$/ : /__$/;
  return only && !other && joint.test(only.name.slice(0, -name.length)) ? only : undefined;
}

/** Most APIs allow no dot in a name, so `math.gcd` is offered as `math_gcd`. */
export function foldToolName(name: string): string {
  return foldName(name).replaceAll('.', '');
}
