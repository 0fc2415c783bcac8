import { childPath } from '../engine/json-path';
import { compiledSchema } from '../engine/schema/cache';
import { takesAnyKey } from '../engine/schema/sent-fields';
import type { SchemaNode, Shape } from '../engine/schema/shape';
import { spend, startWork } from '../engine/work';
import { canonicalJson, typeOf, type JsonType } from '../util/json';
import { listOf, shorten } from '../util/text';

/** One way in which a new schema is less compatible with callers than the old one. */
export interface Break {
  /** The path within the arguments, with `[]` for any index. */
  readonly path: string;
  readonly message: string;
}

export const REMOVED: Break = { path: '', message: 'The tool is no longer in the schema file.' };
export const SCHEMA_GONE: Break = {
  path: '',
  message: 'The tool has no "inputSchema". Is the key misspelt?',
};

/** A break, with a path relative to the value that is being compared. */
interface Narrowing {
  readonly keys: readonly (string | null)[];
  readonly what: string;
}

const ALL_TYPES: readonly JsonType[] = ['string', 'number', 'boolean', 'null', 'array', 'object'];
/** Each bound with its exclusive form, the types that it applies to, and its direction. */
const BOUNDS = [
  ['minimum', 'exclusiveMinimum', /number|integer/, 1],
  ['maximum', 'exclusiveMaximum', /number|integer/, -1],
  ['minLength', '', /string/, 1],
  ['maxLength', '', /string/, -1],
  ['minItems', '', /array/, 1],
  ['maxItems', '', /array/, -1],
  ['minProperties', '', /object/, 1],
  ['maxProperties', '', /object/, -1],
] as const;
/** Keywords whose values cannot be ordered by strictness, so any new value counts as a break. */
const DEMANDS = [
  ['pattern', /string/],
  ['skippedPattern', /string/],
  ['format', /string/],
  ['multipleOf', /number|integer/],
  ['uniqueItems', /array/],
  ['contains', /array/],
  ['propertyNames', /object/],
  ['dependentRequired', /object/],
  ['dependencies', /object/],
  ['not', /./],
  ['if', /./],
] as const;
/** The work budget, which is enough to compare two large unions. */
const WORK = 200_000;

/**
 * Finds what the old schema accepted and the new one rejects or ignores. Throws past the work
 * limit.
 */
export function breakingChanges(before: unknown, after: unknown): Break[] {
  const [old, next] = [compiledSchema(before, true), compiledSchema(after, true)];
  if (typeof old === 'string' || typeof next === 'string') return [];
  startWork(WORK);
  const breaks = new Comparison(old).ofNodes(old, next).map(({ keys, what }) => {
    const path = keys.reduce<string>(
      (to, key) => (key === null ? `${to}[]` : childPath(to, key)),
      '',
    );
    return { path, message: `${path ? `"${shorten(path, 200)}"` : 'The input'} ${what}.` };
  });
  return [...new Map(breaks.map((it) => [it.message, it])).values()];
}

class Comparison {
  private readonly known = new Map<SchemaNode, Map<SchemaNode, Narrowing[]>>();

  constructor(private readonly root: SchemaNode) {}

  ofNodes(old: SchemaNode, next: SchemaNode): Narrowing[] {
    const results = this.known.get(old) ?? new Map<SchemaNode, Narrowing[]>();
    this.known.set(old, results);
    if (!results.has(next)) {
      // An empty result is stored first, so that a recursive schema stops when it gets here again.
      results.set(next, []);
      const isRoot = old === this.root;
      const found = old.shapes.flatMap((shape) =>
        isRoot ? this.ofType('object', shape, next, true) : this.ofShape(shape, next),
      );
      spend(found.length);
      results.set(next, found);
    }
    return results.get(next) ?? [];
  }

  private ofShape(old: Shape, next: SchemaNode): Narrowing[] {
    if (old.choices) {
      const lost = old.choices.filter((it) => old.admits(it) && !next.accepts(it));
      const names = lost.slice(0, 5).map((it) => shorten(JSON.stringify(it), 60));
      return lost.length > 0 ? [here(`no longer takes ${listOf(names, 'or')}`)] : [];
    }
    // `number` stands for `integer` too.
    const types = (old.types ?? ALL_TYPES).filter((it) => it !== 'integer' || !old.wants('number'));
    return types.flatMap((type) => this.ofType(type, old, next, false));
  }

  /** Compares one type against the closest alternative in the new schema. */
  private ofType(type: JsonType, old: Shape, next: SchemaNode, isRoot: boolean): Narrowing[] {
    spend(next.shapes.length);
    const typed = next.shapes.filter((it) => !it.types || it.wants(type));
    const open = typed.filter((it) => !it.choices || coversAll(type, it.choices));
    if (open.length === 0)
      return [
        here(
          typed.length > 0 ? 'now takes only listed values' : `no longer takes the type ${type}`,
        ),
      ];
    const tagged = open.length > 1 ? open.filter((it) => sharesTags(old, it)) : open;
    const tries = (tagged.length > 0 ? tagged : open).map((shape) => [
      ...tightened(type, old, shape),
      ...(type === 'object' ? this.ofFields(old, shape, isRoot) : []),
      ...(type === 'array' ? this.ofItems(old, shape) : []),
    ]);
    return tries.toSorted((a, b) => a.length - b.length)[0] ?? [];
  }

  private ofFields(old: Shape, next: Shape, isRoot: boolean): Narrowing[] {
    const inside = (key: string): Narrowing[] =>
      under(key, this.ofNodes(old.field(key), next.field(key)));
    const [wasMap, isMap] = [takesAnyKey(old, isRoot), takesAnyKey(next, isRoot)];
    const required = next.required.filter((key) => !old.required.includes(key));
    return [
      ...[...old.fields].flatMap((key) =>
        next.fields.has(key) || isMap ? inside(key) : under(key, [here('was removed')]),
      ),
      ...required.flatMap((key) => under(key, [here('is now required')])),
      ...(wasMap ? (isMap ? inside('*') : [here('no longer takes any key')]) : []),
    ];
  }

  private ofItems(old: Shape, next: Shape): Narrowing[] {
    const length = Math.max(old.tupleLength, next.tupleLength) + 1;
    return Array.from({ length }, (_, at) =>
      under(null, this.ofNodes(old.item(at), next.item(at))),
    ).flat();
  }
}

const here = (what: string): Narrowing => ({ keys: [], what });

function under(key: string | null, found: readonly Narrowing[]): Narrowing[] {
  return found.map(({ keys, what }) => ({ keys: [key, ...keys], what }));
}

function coversAll(type: JsonType, choices: readonly unknown[]): boolean {
  const count = new Set(choices.filter((it) => typeOf(it) === type)).size;
  return type === 'null' ? count === 1 : type === 'boolean' && count === 2;
}

function sharesTags(old: Shape, next: Shape): boolean {
  return old.tags.every(([key, tag]) =>
    next.field(key).shapes.some((it) => tag.choices?.some((choice) => it.admits(choice))),
  );
}

function tightened(type: JsonType, old: Shape, next: Shape): Narrowing[] {
  const valuesOf = ({ parts }: Shape, keyword: string): unknown[] =>
    parts.map((part) => part[keyword]).filter((it) => it !== undefined);
  const bounds = BOUNDS.filter(([, , types]) => types.test(type)).flatMap(
    ([plain, exclusive, , sign]) => {
      const tightest = (shape: Shape, keyword: string): number =>
        Math.max(...valuesOf(shape, keyword).map((it) => sign * Number(it)));
      // Some bounds are no real limit: Zod bounds every integer by the safe range, and lengths by
      // zero.
      const loosest = exclusive === '' && sign > 0 ? 0 : -Number.MAX_SAFE_INTEGER;
      const [was, wasExclusive] = [
        Math.max(loosest, tightest(old, plain)),
        tightest(old, exclusive),
      ];
      const [now, nowExclusive] = [tightest(next, plain), tightest(next, exclusive)];
      const step = type === 'integer' ? 1 : 0;
      if (now > Math.max(was, wasExclusive + step))
        return [here(`now has "${plain}": ${sign * now}`)];
      return nowExclusive >= was && nowExclusive > wasExclusive
        ? [here(`now has "${exclusive}": ${sign * nowExclusive}`)]
        : [];
    },
  );
  const demands = DEMANDS.filter(([keyword, types]) => {
    // Zod declares that a map's keys are strings, which is always true and so no new demand.
    const given = keyword === 'propertyNames' ? [{ type: ['string'] }] : [];
    const had = new Set([...valuesOf(old, keyword), ...given].map(canonicalJson));
    return types.test(type) && valuesOf(next, keyword).some((it) => !had.has(canonicalJson(it)));
  });
  return [
    ...bounds,
    ...demands.map(([keyword]) => here(`has a new "${keyword.replace('skippedP', 'p')}"`)),
  ];
}
