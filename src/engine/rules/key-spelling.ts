import { getOwn } from '../../util/json';
import { differsInMeaning } from '../schema/spelling';
import type { ObjectRule } from './rule';

/** A name in the quotes or tags that a server's parser failed to remove. */
const WRAPPED_NAME = /^(?:<\w{1,20}>|["'\s]){0,3}([\w-]+)(?:<\/\w{1,20}>|["'\s]){0,3}$/;

/** Renames `file_path` to an absent `filePath`. Synonyms are left to the retry message. */
export const keySpelling: ObjectRule = {
  kind: 'key-spelling',
  action: 'rename',
  repair({ object, shape, path }) {
    if (!shape.hasUnknownKey(object)) return undefined;
    const renames = new Map<string, string>();
    const claimedBy = new Map<string, string>();
    for (const key of Object.keys(object)) {
      if (shape.fields.has(key)) continue;
      // In a map any key may be data, so a key is only renamed to a required field.
      const name = WRAPPED_NAME.exec(key)?.[1] ?? key;
      const candidates = shape
        .fieldsSpelledLike(name)
        .filter(
          (field) =>
            (!shape.isMap || shape.required.includes(field)) && !differsInMeaning(name, field),
        );
      const [field] = candidates;
      if (field === undefined) continue;
      const sent = getOwn(object, field);
      // If the real key is present too, this is just an unknown field, as in a valid call.
      if (candidates.length === 1 && sent !== undefined && (sent !== null || object[key] === null))
        continue;
      const rival = sent === undefined ? claimedBy.get(field) : field;
      // The parser that left quotes on the key has left them on its value too.
      const isHalfRead = /["'<]/.test(key) && hasWrappedText(object[key]);
      if (rival !== undefined || candidates.length > 1 || isHalfRead) {
        const keys = rival === undefined ? [key] : [rival, key];
        return { conflict: { path: path.child(field), expected: shape.field(field), keys } };
      }
      renames.set(key, field);
      claimedBy.set(field, key);
    }
    if (renames.size === 0) return undefined;

    const entries = Object.entries(object).map(([key, value]) => [renames.get(key) ?? key, value]);
    const repairs = [...renames].map(([before, after]) => ({
      path: path.child(after).text,
      reason: `Renamed "${before}" to "${after}".`,
      before,
      after,
    }));
    return { object: Object.fromEntries(entries) as typeof object, repairs };
  },
};

function hasWrappedText(value: unknown): boolean {
  if (typeof value === 'string') return /^\s*["'<]|["'>]\s*$/.test(value);
  return typeof value === 'object' && value !== null && Object.values(value).some(hasWrappedText);
}
