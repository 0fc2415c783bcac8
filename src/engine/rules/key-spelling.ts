import { getOwn } from '../json';
import type { ObjectRule } from './rule';

/** Renames `file_path` to an absent `filePath`. Synonyms are left to the retry message. */
export const keySpelling: ObjectRule = {
  kind: 'key-spelling',
  repair({ object, shape, place }) {
    if (!shape.hasUnknownKey(object)) return undefined;
    const renames = new Map<string, string>();
    const claimedBy = new Map<string, string>();
    for (const key of Object.keys(object)) {
      if (shape.fields.has(key)) continue;
      // In a map any key may be data, so only a field that has to be there can claim one.
      const candidates = shape
        .fieldsSpelledLike(key)
        .filter((field) => !shape.isMap || shape.required.includes(field));
      const [field] = candidates;
      if (field === undefined) continue;
      const sent = getOwn(object, field);
      // Beside the real key it is just an unknown field, as it would be in a valid call.
      if (candidates.length === 1 && sent !== undefined && (sent !== null || object[key] === null))
        continue;
      const rival = sent === undefined ? claimedBy.get(field) : field;
      if (rival !== undefined || candidates.length > 1) {
        const keys = rival === undefined ? [key] : [rival, key];
        return { conflict: { place: place.child(field), expected: shape.field(field), keys } };
      }
      renames.set(key, field);
      claimedBy.set(field, key);
    }
    if (renames.size === 0) return undefined;

    const entries = Object.entries(object).map(([key, value]) => [renames.get(key) ?? key, value]);
    const repairs = [...renames].map(([before, after]) => ({
      path: place.child(after).path,
      reason: `Renamed "${before}" to "${after}".`,
      before,
      after,
    }));
    return { object: Object.fromEntries(entries) as typeof object, repairs };
  },
};
