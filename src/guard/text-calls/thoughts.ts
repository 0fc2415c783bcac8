/** The tags around reasoning that a server has left in the text. */
export interface Thought {
  readonly starts: readonly string[];
  readonly ends: readonly string[];
}

const between = (start: string, end: string): Thought => ({ starts: [start], ends: [end] });

const TAGGED = [
  between('<think>', '</think>'),
  between('<seed:think>', '</seed:think>'),
  between('<|thought_start|>', '<|thought_end|>'),
  between('<|START_THINKING|>', '<|END_THINKING|>'),
  between('<|open|>think<|sep|>', '<|close|>think<|sep|>'),
];

/** Harmony's analysis channel. Its other channels end with the same tokens. */
export const ANALYSIS: Thought = {
  starts: ['', '<|start|>assistant'].map((it) => `${it}<|channel|>analysis<|message|>`),
  ends: ['<|end|>', '<|return|>'],
};

export const THOUGHTS = [...TAGGED, ANALYSIS];

/** These end a thought even if none was opened, since the opening tag may be in the prompt. */
export const BARE_ENDS = TAGGED.flatMap(({ ends }) => ends);

/** Returns the offset of the first tag that closes the thought. */
export function findEnd({ ends }: Thought, text: string, from: number): number | undefined {
  for (let at = text.indexOf('<', from); at >= 0; at = text.indexOf('<', at + 1))
    if (ends.some((it) => text.startsWith(it, at))) return at;
  return undefined;
}

/** Returns the text after the last thought. */
export function answerIn(text: string): string {
  const ends = BARE_ENDS.filter((tag) => text.includes(tag));
  return text.slice(Math.max(0, ...ends.map((tag) => text.lastIndexOf(tag) + tag.length)));
}
