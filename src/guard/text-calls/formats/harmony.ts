import { readNamedObject } from '../literal-calls';
import { literal } from '../literal-format';

const HEAD =
  /(?:assistant)?\s*(?:(?:<\|channel\|>)?(?:commentary|analysis)\s*)?(?:to=)?functions\.([\w.-]{1,200})(?:\s|<\|channel\|>|<\|constrain\|>|commentary|analysis|json|code){0,10}<\|message\|>/y;

/**
 * gpt-oss: `<|start|>assistant<|channel|>commentary to=functions.N
 * <|constrain|>json<|message|>{…}<|call|>`
 */
export const harmony = literal({
  name: 'Harmony',
  openers: ['<|start|>', '<|channel|>', 'to='],
  closer: /<\|(?:call|end)\|>/y,
  read: (text, at) => readNamedObject(HEAD, text, at),
});
