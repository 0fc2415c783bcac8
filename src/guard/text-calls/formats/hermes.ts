import { isObject, parseJson } from '../../../util/json';
import { tagged } from '../tagged';

const NAME = String.raw`["']name["']\s*:\s*["']([^"'\n]{1,200})["']`;
const ARGUMENTS = String.raw`["'](?:arguments|parameters)["']\s*:`;
const NAME_FIRST = new RegExp(String.raw`^\{\s*${NAME}\s*(?:\}$|,\s*${ARGUMENTS}(?<args>[^]*)\}$)`);
const NAME_LAST = new RegExp(String.raw`^\{\s*${ARGUMENTS}(?<args>[^]*),\s*${NAME}\s*\}$`);

/**
 * `<tool_call>{"name": "N", "arguments": {…}}</tool_call>` with JSON so broken that only the tag
 * shows its end.
 */
export const brokenHermes = tagged({
  name: 'Hermes',
  openers: () => ['<tool_call>'],
  start: new RegExp(
    String.raw`<tool_call>\s*(?=\{\s*${NAME}|\{\s*${ARGUMENTS}[^]*?${NAME}\s*\}\s*<\/tool_call>)`,
    'y',
  ),
  end: /<\/tool_call>/g,
  read(body) {
    const match = NAME_FIRST.exec(body.trim()) ?? NAME_LAST.exec(body.trim());
    if (!match) return undefined;
    const args = (match.groups?.args ?? '').trim();
    // If the model omitted the call's closing brace, the last brace belongs to the arguments.
    return args === '' || parseJson(args) !== undefined || !isObject(parseJson(`${args}}`))
      ? args
      : `${args}}`;
  },
});
