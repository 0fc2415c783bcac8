import { isObject, parseJson } from '../../../engine/json';
import type { LeakFormat } from '../format';

const NAME_FIRST =
  /^\{\s*"name"\s*:\s*"[^"]*"\s*(?:\}$|,\s*"(?:arguments|parameters)"\s*:([^]*)\}$)/;
const NAME_LAST = /^\{\s*"(?:arguments|parameters)"\s*:([^]*),\s*"name"\s*:\s*"[^"]*"\s*\}$/;

/** `<tool_call>{"name": "N", "arguments": {…}}</tool_call>` */
export const hermes: LeakFormat = {
  name: 'Hermes',
  openers: () => ['<tool_call>'],
  start:
    /<tool_call>\s*(?=\{\s*"name"\s*:\s*"([^"\n]{1,200})"|\{\s*"(?:arguments|parameters)"[^]*?"name"\s*:\s*"([^"\n]{1,200})"\s*\}\s*<\/tool_call>)/y,
  end: /<\/tool_call>/g,
  read(body) {
    const match = NAME_FIRST.exec(body.trim()) ?? NAME_LAST.exec(body.trim());
    if (!match) return undefined;
    const args = (match[1] ?? '').trim();
    // The last brace is the arguments' own if the model has left the call's out.
    return args === '' || parseJson(args) !== undefined || !isObject(parseJson(`${args}}`))
      ? args
      : `${args}}`;
  },
};
