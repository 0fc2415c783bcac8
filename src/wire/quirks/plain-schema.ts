import { asList, asObject, asText } from '../../util/fields';
import { getOwn, isList, isObject, typeOf, type JsonObject } from '../../util/json';
import { followPointer } from '../../util/json-pointer';

/**
 * Moonshot allows 3,000 properties and 30 levels. Past the limits here, a value keeps only its
 * type.
 */
const MAX_SUBSCHEMAS = 2000;
const MAX_DEPTH = 24;

const BOUNDS = new Map([
  ['string', ['minLength', 'maxLength', 'pattern']],
  ['number', ['minimum', 'maximum']],
  ['integer', ['minimum', 'maximum']],
  ['boolean', []],
  ['object', []],
  ['array', ['minItems', 'maxItems']],
  ['null', []],
]);
const ANY_TYPE = ['string', 'number', 'boolean', 'object', 'array', 'null'];
const IMPLIED_TYPES = [
  ['object', ['properties', 'required', 'additionalProperties', 'patternProperties']],
  ['array', ['items', 'prefixItems', 'minItems', 'maxItems']],
  ['string', ['minLength', 'maxLength', 'pattern', 'format']],
  ['number', ['minimum', 'maximum', 'multipleOf']],
] as const;
/** Moonshot mistakes a property with one of these names for the keyword. */
const RESERVED_NAMES = ['$defs', '$ref', 'anyOf', 'required', 'additionalProperties'];

interface Walk {
  readonly root: JsonObject;
  /** The references being expanded, which are tracked to stop recursion. */
  readonly refs: readonly string[];
  readonly depth: number;
  readonly budget: { left: number };
}

/**
 * Converts a schema to the subset that Moonshot accepts: no references, a type on every value, and
 * nothing beside `anyOf`. It may be looser than the original, which calls are still checked
 * against.
 */
export function plainSchema(schema: object): JsonObject {
  const root = asObject(schema);
  const walk = { root, refs: [], depth: 0, budget: { left: MAX_SUBSCHEMAS } };
  const forms = formsOf(root, walk).filter(({ type }) => type === 'object');
  const [first] = forms;
  if (first && forms.length === 1) return { properties: {}, ...first };
  // The root must be one object, so it gets every form's properties.
  const names = new Set(forms.flatMap(({ properties }) => Object.keys(asObject(properties))));
  const properties = [...names].map((name): [string, JsonObject] => {
    const schemas = forms.map((form) => getOwn(asObject(form.properties), name)).filter(isObject);
    return [name, unionOf(schemas.flatMap(branchesOf))];
  });
  const required = [...names].filter((name) =>
    forms.every((form) => asList(form.required).includes(name)),
  );
  return { type: 'object', properties: Object.fromEntries(properties), required };
}

function convert(schema: unknown, walk: Walk): JsonObject {
  const { description, ...rest } = asObject(schema);
  const union = unionOf(formsOf(rest, { ...walk, depth: walk.depth + 1 }));
  return typeof description === 'string' ? { ...union, description } : union;
}

/** The alternatives that a schema allows, each of one type. */
function formsOf(schema: JsonObject, walk: Walk): JsonObject[] {
  if (walk.budget.left-- <= 0 || walk.depth > MAX_DEPTH) return typesOf(schema).map(bare);
  const { $ref: ref, allOf, anyOf, oneOf, ...own } = schema;
  if (typeof ref === 'string') {
    const target = resolve(ref, walk.root);
    const whole = merge(target, { ...own, allOf, anyOf, oneOf });
    if (walk.refs.includes(ref)) return typesOf(whole).map(bare);
    return formsOf(whole, { ...walk, refs: [...walk.refs, ref] });
  }
  if (isList(allOf) && allOf.length > 0) {
    const [part, ...others] = allOf;
    return formsOf(merge(asObject(part), { ...own, anyOf, oneOf, allOf: others }), walk);
  }
  const branches = asList(anyOf ?? oneOf).filter((branch) => branch !== false);
  if (branches.length > 0)
    return branches.flatMap((branch) => formsOf(merge(own, asObject(branch)), walk));
  return typesOf(own).map((type) => formOf(own, type, walk));
}

function formOf(schema: JsonObject, type: string, walk: Walk): JsonObject {
  const form: JsonObject = { type };
  for (const keyword of ['description', ...(BOUNDS.get(type) ?? [])])
    if (schema[keyword] !== undefined) form[keyword] = schema[keyword];
  if (type === 'object') return { ...form, ...objectKeywords(schema, walk) };
  if (type === 'array') {
    const tuple = asList(schema.prefixItems ?? schema.items);
    const rest = isList(schema.items) ? schema.additionalItems : schema.items;
    const items = [...tuple, ...(isObject(rest) ? [rest] : [])];
    if (items.length === 0) return form;
    return { ...form, items: convert(items.length > 1 ? { anyOf: items } : items[0], walk) };
  }
  if (type === 'null') return form;
  const values = valuesOf(schema).filter((value) => isOfType(value, type));
  if (values.length > 0) form.enum = values;
  if (isOfType(schema.default, type)) form.default = schema.default;
  return form;
}

function objectKeywords(schema: JsonObject, walk: Walk): JsonObject {
  const declared = asObject(schema.properties);
  const required = asList(schema.required).filter((name) => typeof name === 'string');
  const names = [...new Set([...Object.keys(declared), ...required])].filter(
    (name) => getOwn(declared, name) !== false,
  );
  const isAllowed = (name: string): boolean => !RESERVED_NAMES.includes(name);
  const properties = names
    .filter(isAllowed)
    .map((name): [string, JsonObject] => [name, convert(getOwn(declared, name), walk)]);
  const notes = names
    .filter((name) => !isAllowed(name))
    .map((name) => {
      const shape = JSON.stringify(convert(getOwn(declared, name), walk));
      return `It ${required.includes(name) ? 'must' : 'may'} also have "${name}": ${shape}.`;
    });
  const others = notes.length > 0 || schema.patternProperties ? true : schema.additionalProperties;
  return {
    ...(notes.length > 0 && {
      description: [asText(schema.description), ...notes].join(' ').trim(),
    }),
    ...(properties.length > 0 && { properties: Object.fromEntries(properties) }),
    ...(required.some(isAllowed) && { required: [...new Set(required.filter(isAllowed))] }),
    ...(others === false && { additionalProperties: false }),
    ...(isObject(others) &&
      Object.keys(others).length > 0 && { additionalProperties: convert(others, walk) }),
  };
}

function typesOf(schema: JsonObject): string[] {
  const named = [schema.type, schema.nullable === true && schema.type && 'null']
    .flat()
    .map(asText)
    .filter((type) => BOUNDS.has(type));
  const values = valuesOf(schema);
  const fitting = named.filter((type) => values.some((value) => isOfType(value, type)));
  if (named.length > 0) return [...new Set(fitting.length > 0 ? fitting : named)];
  const ofValues = new Set<string>(values.map(typeOf));
  if (ofValues.has('number')) ofValues.delete('integer');
  if (ofValues.size > 0) return [...ofValues];
  const implied = IMPLIED_TYPES.find(([, keywords]) => keywords.some((it) => it in schema));
  return implied ? [implied[0]] : ANY_TYPE;
}

/** Merges two schemas. Where they disagree, `over` wins. */
function merge(base: JsonObject, over: JsonObject): JsonObject {
  const set = Object.entries(over).filter(([, value]) => value !== undefined);
  const merged = { ...base, ...Object.fromEntries(set) };
  if (isObject(base.properties) && isObject(over.properties)) {
    const inherited = base.properties;
    const own = Object.entries(over.properties).map(([name, schema]): [string, unknown] => {
      const other = getOwn(inherited, name);
      return [name, other && schema ? { ...asObject(other), ...asObject(schema) } : schema];
    });
    merged.properties = { ...inherited, ...Object.fromEntries(own) };
  }
  for (const keyword of ['required', 'allOf'])
    if (base[keyword] && over[keyword])
      merged[keyword] = [...asList(base[keyword]), ...asList(over[keyword])];
  return merged;
}

/** Resolves a reference. One that does not point into this schema allows anything. */
function resolve(ref: string, root: JsonObject): JsonObject {
  return ref === '#' || ref.startsWith('#/') ? asObject(followPointer(root, ref)) : {};
}

function unionOf(forms: readonly JsonObject[]): JsonObject {
  const distinct = [...new Map(forms.map((form) => [JSON.stringify(form), form])).values()];
  return distinct.length > 1 ? { anyOf: distinct } : { ...distinct[0] };
}

function branchesOf(schema: JsonObject): JsonObject[] {
  return isList(schema.anyOf) ? schema.anyOf.filter(isObject) : [schema];
}

function valuesOf(schema: JsonObject): readonly unknown[] {
  return 'const' in schema ? [schema.const] : asList(schema.enum);
}

function isOfType(value: unknown, type: string): boolean {
  return typeOf(value) === type || (type === 'number' && typeof value === 'number');
}

function bare(type: string): JsonObject {
  return { type };
}
