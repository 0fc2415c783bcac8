import * as v from 'valibot';
import type { JsonObject } from './json';

// Settings and stored files get edited by hand. These schemas drop only the invalid value.

type Schema<T> = v.GenericSchema<unknown, T>;

/** A value that does not fit counts as absent. */
export function maybe<T>(schema: Schema<T>): v.OptionalSchema<Schema<T>, undefined> {
  return v.fallback(v.optional(schema), undefined);
}

/** A list without the items that do not fit. */
export function fitting<T>(item: Schema<T>): Schema<T[]> {
  return v.pipe(
    v.array(maybe(item)),
    v.transform((items) => items.filter((it) => it !== undefined)),
  );
}

/** A number outside the bounds becomes the nearer bound. */
export function clamped(min: number, max = Number.MAX_SAFE_INTEGER): Schema<number> {
  return v.pipe(v.number(), v.toMinValue(min), v.toMaxValue(max));
}

/**
 * Parses like `v.object`, or returns undefined. It checks only the present and the required fields,
 * which halves the time when most are optional and absent.
 */
export function sparseReader<T extends v.ObjectEntries>(
  entries: T,
): (input: JsonObject) => v.InferOutput<v.ObjectSchema<T, undefined>> | undefined {
  const fields = new Map(
    Object.entries(entries).map(([key, schema]): [string, Field] => [key, { key, schema }]),
  );
  const needed = [...fields.values()].filter(({ schema }) => schema.type !== 'optional');
  return (input) => {
    const output: JsonObject = {};
    for (const key in input) {
      const field = fields.get(key);
      if (field && !readField(field, input[key], output)) return undefined;
    }
    for (const field of needed)
      if (!(field.key in input || readField(field, undefined, output))) return undefined;
    return output as v.InferOutput<v.ObjectSchema<T, undefined>>;
  };
}

interface Field {
  readonly key: string;
  readonly schema: v.GenericSchema;
  /** The last short text that the schema accepted unchanged, cached since most lines repeat it. */
  accepted?: string;
}

function readField(field: Field, value: unknown, into: JsonObject): boolean {
  const isShortText = typeof value === 'string' && value.length <= 100;
  if (isShortText && value === field.accepted) {
    into[field.key] = value;
    return true;
  }
  const { success, output } = v.safeParse(field.schema, value);
  if (output !== undefined) into[field.key] = output;
  if (isShortText && success && output === value) field.accepted = value;
  return success;
}
