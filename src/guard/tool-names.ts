import type { Refused, Tool } from '../engine/types';
import { foldName, listOf, shorten, similarity } from '../engine/words';

const MAX_SUGGESTIONS = 5;
const NAMESPACE = /^(?:to=)?\.?(?:functions?|tools?|default_api)[.:/]/i;
/** Tokens only: text between tags, as in `<arg_key>path</arg_key>`, would be arguments that are lost. */
const GLUED_ON = /(?::\d+|\(\)|<\|channel\|>\w+|<[^<>]{1,40}>|\s)+$|^(?:<[^<>]{1,40}>|\s)+/g;

/** The tool of that name, or else the only one that it is a misspelling of. */
export function findTool(name: string, tools: readonly Tool[]): Tool | undefined {
  const exact = tools.find((tool) => tool.name === name);
  if (exact || name.length > 300) return exact;
  const clean = name.replace(GLUED_ON, '');
  const bare = clean.replace(NAMESPACE, '');
  const spelledLike = (text: string): Tool[] =>
    tools.filter((tool) => foldName(tool.name) === foldName(text));
  // What looks like a namespace may be part of another tool's name.
  const rivals =
    bare === clean ? [] : [...spelledLike(clean), ...spelledLike(clean.replace(/[.:/]/g, ''))];
  const matches = new Set([...rivals, ...spelledLike(bare)]);
  if (matches.size === 1) return [...matches][0];
  return tools.find((tool) => tool.name === (rivals.length > 0 ? clean : bare));
}

export function refuseUnknownTool(name: string, tools: readonly Tool[]): Refused {
  const shown = shorten(name, 100);
  const nearest = tools
    .map((tool) => ({ name: tool.name, score: similarity(name, tool.name) }))
    .toSorted((a, b) => b.score - a.score)
    .slice(0, MAX_SUGGESTIONS)
    .map((tool) => tool.name);
  const message = `There is no tool named "${shown}".`;
  const advice =
    nearest.length === 0
      ? 'No tools are on offer. Answer in text.'
      : `The nearest names are ${listOf(nearest, 'and')}. Call a tool by its exact name.`;
  return {
    outcome: 'refused',
    problems: [{ kind: 'unknown-tool', path: '', message }],
    retryMessage: `The call to ${shown} was not run.\n- ${message}\n${advice}`,
    repairs: [],
  };
}
