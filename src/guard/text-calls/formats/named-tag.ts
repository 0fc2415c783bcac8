import { execAt, skipSpace } from '../../../util/match';
import { declaresAll } from '../declared-keys';
import type { LeakFormat } from '../format';
import { keysOf } from '../literal-calls';
import { asJsonBody, readElements, toJson } from '../parameters';
import { ownEnds } from '../scan';

const START = /<([\w-]{1,100})>/y;

/**
 * `<N><K>V</K></N>`. An answer may have any tags, so only the tool's own fields make this a call.
 */
export const namedTag: LeakFormat = {
  openers: (toolNames) => toolNames.map((name) => `<${name}>`),
  readRun(text, from, tools) {
    const at = skipSpace(text, from);
    const [head = '', name] = execAt(START, text, at) ?? [];
    const tool = tools.find((it) => it.name === name);
    if (!tool) return undefined;
    const [end] = ownEnds(text, at + head.length, new RegExp(head), new RegExp(`</${tool.name}>`));
    if (!end) return undefined;
    const body = text.slice(at + head.length, end.from);
    // CDATA is ambiguous: it may be XML's own quoting or part of a value.
    if (body.includes('<![CDATA[')) return undefined;
    const json = asJsonBody(body);
    const elements = readElements(body)?.map((it) => ({
      ...it,
      text: it.text.replace(/^\r?\n|\r?\n$/g, ''),
      isPadded: /\n[ \t]+$/.test(it.text),
    }));
    const keys = json ? keysOf(json) : (elements ?? []).map(({ key }) => key);
    const args =
      declaresAll(tool, keys) &&
      new Set(keys).size === keys.length &&
      (json ?? toJson(elements ?? [], tool));
    if (!args) return undefined;
    const leak = { format: 'XML', isCut: false };
    return { calls: [{ id: '', name: tool.name, args, leak }], end: end.to };
  },
};
