import { expect, test } from 'vitest';
import { guarded } from '../../test/support/wire';

async function shown(chunks, settings) {
  async function* ask() {
    for (const text of chunks) yield { type: 'text', text };
    yield { type: 'end', calls: [], cutOff: false };
  }
  return (await guarded(ask, settings)).text;
}

test.each([
  ['Done.<|im_end|>', 'Done.'],
  ['Done. <|im_end|>\n<|endoftext|>\n', 'Done. '],
  ['a\n<｜end▁of▁sentence｜><|eot_id|>', 'a\n'],
  [']<]minimax[>[b', 'b'],
  ['<|im_start|>\nHello', 'Hello'],
  ['{"eos_token":"<|im_end|>"}'],
  ['a<|eot_id|>b\n<|im_end|>\nc'],
  ['The token is <|im_end|>'],
  ['<|im_end|> ends a turn.'],
  ['```\n<|im_end|>'],
  ['a <|im_'],
  ['a <| b |> [c]'],
  ['`<|im_end|>`'],
  ['`` ` <|im_end|>``'],
  ['```\n<|im_end|>\n```'],
])('%j, whole or a character at a time', async (text, want = text) => {
  expect([await shown([text]), await shown(text.split(''))]).toEqual([want, want]);
});

test.each([{ stripControlTokens: false }, { mode: 'observe' }])(
  'keeps them with %j',
  async (settings) => {
    expect(await shown(['a<|im_end|>'], settings)).toBe('a<|im_end|>');
  },
);
