import { readParameters } from '../parameters';
import { tagged } from '../tagged';

/** Builds a tag's pattern. LongCat adds a prefix to each tag name, and Hy3 adds a suffix. */
const tag = (name: string, slash = ''): string =>
  String.raw`<${slash}(?:longcat_)?${name}(?::\w{1,20})?>`;
const OPEN = new RegExp(
  String.raw`${tag('arg_key')}([^<>]{1,200})${tag('arg_key', '/')}(?:\s*${tag('arg_value')}|\r?\n)?`,
  'y',
);
const CLOSE = new RegExp(tag('arg_value', '/'), 'g');

/** `<tool_call>N<arg_key>K</arg_key><arg_value>V</arg_value></tool_call>` */
export const glm = tagged({
  name: 'GLM',
  openers: () => [
    '<tool_call>',
    '<tool_calls>',
    '<tool_call:',
    '<tool_calls:',
    '<longcat_tool_call>',
  ],
  wrapper: new RegExp(tag('tool_calls', '/?'), 'y'),
  start: new RegExp(
    String.raw`${tag('tool_call')}\s*([\w.-]{1,200})(?:\s*${tag('tool_sep')})?(?=\s*(?:<|$))`,
    'y',
  ),
  end: new RegExp(tag('tool_call', '/'), 'g'),
  read: (body) => readParameters(body, OPEN, CLOSE),
});
