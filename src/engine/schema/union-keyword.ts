import type { ErrorObject, FuncKeywordDefinition } from 'ajv';
import { addTo } from '../../util/groups';
import { getOwn, isObject } from '../../util/json';
import { resultsOf, spend } from '../work';
import type { Schema } from './schema';

export interface Validator {
  (value: unknown): boolean;
  errors?: readonly Partial<ErrorObject>[] | null | undefined;
}

/** Validation errors, with paths relative to the value. Empty if the value fits. */
type Errors = readonly Partial<ErrorObject>[];

/**
 * Ajv's own unions compile every branch at once and try each in turn, which is exponential when
 * they are recursive. This one goes by the union's tag, compiles a branch on first need, and checks
 * an object only once.
 */
export function unionKeyword(
  keyword: 'anyOf' | 'oneOf',
  definitions: ReadonlyMap<string, Schema>,
  validatorOf: (schema: Schema) => Validator,
): FuncKeywordDefinition {
  const noMatch: Errors = [{ keyword, instancePath: '', params: {} }];
  return {
    keyword,
    compile(branches: Schema[]) {
      const candidatesFor = indexByTag(branches, definitions);
      function errorsOf(value: unknown): Errors {
        let matches = 0;
        let errors = noMatch;
        for (const branch of candidatesFor(value)) {
          spend(1);
          const validate = validatorOf(branch);
          if (validate(value)) matches++;
          // A branch of another type says nothing useful.
          else if (errors === noMatch && validate.errors?.some((it) => it.keyword !== 'type'))
            errors = validate.errors;
          if (matches === (keyword === 'anyOf' ? 1 : 2)) break;
        }
        return matches === 1 ? [] : matches > 1 ? noMatch : errors;
      }
      function remembered(value: object): Errors {
        const known = resultsOf<Errors>(branches);
        const errors = known.get(value) ?? errorsOf(value);
        known.set(value, errors);
        return errors;
      }
      const validate = (value: unknown, at?: { instancePath: string }): boolean => {
        const errors = typeof value === 'object' && value ? remembered(value) : errorsOf(value);
        if (errors.length === 0) return true;
        validate.errors = errors
          .slice(0, 1)
          .map((it) => ({ ...it, instancePath: `${at?.instancePath}${it.instancePath}` }));
        return false;
      };
      validate.errors = [] as Partial<ErrorObject>[];
      return validate;
    },
  };
}

/** Indexes branches by their tag, which is the field that most of them restrict to a few values. */
function indexByTag(
  branches: readonly Schema[],
  definitions: ReadonlyMap<string, Schema>,
): (value: unknown) => readonly Schema[] {
  const tagsOf = branches.map((branch) => new Map(tagsIn(branch, definitions, 0)));
  const users = new Map<string, number>();
  for (const tags of tagsOf)
    for (const key of tags.keys()) users.set(key, (users.get(key) ?? 0) + 1);
  const [key] = [...users].toSorted(([, a], [, b]) => b - a)[0] ?? [];
  if (key === undefined) return () => branches;

  const tagged = new Map<unknown, Schema[]>();
  const untagged: Schema[] = [];
  for (const [index, branch] of branches.entries()) {
    const values = tagsOf[index]?.get(key);
    if (!values) untagged.push(branch);
    else for (const value of new Set(values)) addTo(tagged, value, branch);
  }
  return (value) => {
    const tag = isObject(value) ? getOwn(value, key) : undefined;
    return tag === undefined ? branches : (tagged.get(tag) ?? []).concat(untagged);
  };
}

function tagsIn(
  schema: Schema | undefined,
  definitions: ReadonlyMap<string, Schema>,
  depth: number,
): [key: string, values: readonly unknown[]][] {
  if (!schema || depth > 3) return [];
  spend(1);
  const own = Object.entries(schema.properties ?? {}).flatMap(([key, field]) => {
    const values = field.enum ?? definitions.get(field.$ref ?? '')?.enum;
    const isScalar = values?.every((it) => typeof it !== 'object' || it === null);
    return values && isScalar ? [[key, values] satisfies [string, unknown]] : [];
  });
  const parts = [definitions.get(schema.$ref ?? ''), ...(schema.allOf ?? [])];
  return [...parts.flatMap((part) => tagsIn(part, definitions, depth + 1)), ...own];
}
