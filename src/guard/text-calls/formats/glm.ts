import { readParameters } from '../parameters';
import { tagged } from '../tagged';

const OPEN = /<arg_key>([^<>]{1,200})<\/arg_key>(?:\s*<arg_value>|\r?\n)?/y;
const CLOSE = /<\/arg_value>/g;

/** `<tool_call>N<arg_key>K</arg_key><arg_value>V</arg_value></tool_call>` */
export const glm = tagged({
  name: 'GLM',
  openers: () => ['<tool_call>'],
  start: /<tool_call>\s*([\w.-]{1,200})(?=\s*(?:<|$))/y,
  end: /<\/tool_call>/g,
  read: (body) => readParameters(body, OPEN, CLOSE),
});
