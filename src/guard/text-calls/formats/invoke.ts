import { asJsonBody, readElements, readParameters } from '../parameters';
import { tagged } from '../tagged';

const OPEN = /<parameter name="([^"]{1,200})"(?: string="(true|false)")?>/y;
const CLOSE = /<\/parameter>/g;

/**
 * `<invoke name="N"><parameter name="K">V</parameter></invoke>`, as MiniMax and others write it.
 * MiniMax M3 has `<K>V</K>`.
 */
export const invoke = tagged({
  name: '<invoke>',
  openers: () => [
    '<invoke name=',
    '<minimax:tool_call>',
    '<function_calls>',
    '<tool_call>',
    ']<]minimax[>[',
  ],
  wrapper: /<\/?(?:minimax:tool_call|function_calls|tool_call)>/y,
  start: /<invoke name="([^"]{1,200})">/y,
  end: /<\/invoke>/g,
  read: (body) =>
    asJsonBody(body) ??
    (/^\s*<parameter\b/.test(body) ? readParameters(body, OPEN, CLOSE) : readElements(body)),
});
