import { tagged } from '../tagged';

/**
 * `<｜tool▁call▁begin｜>N<｜tool▁sep｜>{…}<｜tool▁call▁end｜>`. V3 and R1 put the name after the
 * separator, and the arguments in a code fence.
 */
export const deepseek = tagged({
  name: 'DeepSeek',
  openers: () => ['<｜tool▁call'],
  wrapper: /<｜tool▁calls▁(?:begin|end)｜>/y,
  start:
    /<｜tool▁call▁begin｜>\s*(?:function<｜tool▁sep｜>([\w.-]{1,200})|([\w.-]{1,200})\s*<｜tool▁sep｜>)/y,
  end: /<｜tool▁call▁end｜>/g,
  read: (body) =>
    body
      .trim()
      .replace(/^```(?:json)?|```$/g, '')
      .trim(),
});
