import { hashOf } from '../util/hash';

/** Formats an id as a server requires. `attempt` counts up from 1 until the result is unused. */
export type IdFormat = (id: string, attempt: number) => string;

export const anyId: IdFormat = (id, attempt) => {
  const base = id || 'call';
  return attempt === 1 ? base : `${base}_${attempt}`;
};

/** Anthropic's id format. The history may hold another model's ids, such as `functions.read:0`. */
export const wordId: IdFormat = (id, attempt) => anyId(id.replace(/[^\w-]/g, '_'), attempt);

/** Mistral's id format, which every other server also accepts. */
export const shortId: IdFormat = (id, attempt) =>
  attempt === 1 && /^[a-z\d]{9}$/i.test(id) ? id : hashOf(`${attempt} ${id}`).slice(0, 9);
