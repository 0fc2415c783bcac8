import { TYPE_NAMES } from '../../engine/schema/normalize';
import { asText } from '../../util/fields';
import { listOf, shorten } from '../../util/text';
import {
  CONSTRAINTS,
  KEYWORD_SETS,
  VALUE_TYPES,
  type KeywordSet,
  type ValueType,
} from './keyword-sets';
import type { Fault } from './rule';
import { typesOf, type Subschema } from './subschemas';
import type { Effect, Rejections, Target } from './targets';

const FIXES = new Map([
  ['oneOf', 'Use "anyOf".'],
  ['allOf', 'Merge its parts.'],
  ['exclusiveMinimum', 'Use "minimum" where that is accepted, or check the bound in the tool.'],
  ['exclusiveMaximum', 'Use "maximum" where that is accepted, or check the bound in the tool.'],
  ['$defs', 'Put each definition in the place of its references.'],
  ['definitions', 'Put each definition in the place of its references.'],
]);
/** The fix for one of these keeps the schemas inside it, so they are checked too. */
const KEPT_BY_FIX = new Set(['oneOf', 'allOf', '$defs', 'definitions']);

/** Yields a fault for each keyword that one of these targets does not accept in its position. */
export function* keywordFaults(
  subschema: Subschema,
  isChecked: (target: Target, keyword: string) => boolean,
): Iterable<Fault> {
  const sets = [...KEYWORD_SETS].filter(([, set]) => isRead(set, subschema));
  const types = declaredTypes(subschema);
  for (const [keyword, value] of Object.entries(subschema.schema)) {
    if (value === undefined) continue;
    const unknown: { [target in Target]?: Effect } = {};
    const misplaced: typeof unknown = {};
    for (const [target, set] of sets) {
      if (!isChecked(target, keyword) || set.accepted.any.includes(keyword)) continue;
      const takers = typesTaking(set, keyword);
      if (takers.length > 0 && fits(set, takers, types)) continue;
      const [found, usual] =
        takers.length > 0 ? [misplaced, set.misplaced] : [unknown, set.unknown];
      const effect = set.rejected.includes(keyword) ? 'request-fails' : usual;
      if (effect !== 'not-enforced' || CONSTRAINTS.has(keyword)) found[target] = effect;
    }
    if (Object.keys(unknown).length > 0) yield unknownFault(keyword, unknown);
    if (Object.keys(misplaced).length > 0) yield misplacedFault(keyword, types ?? [], misplaced);
  }
}

/** Whether a target reads a subschema. It does not below a keyword that is already a fault. */
export function isReadBy(target: Target, subschema: Subschema): boolean {
  const set = KEYWORD_SETS.get(target);
  return !set || isRead(set, subschema);
}

function isRead(set: KeywordSet, { keywords }: Subschema): boolean {
  return keywords.every(
    (it) => KEPT_BY_FIX.has(it) || set.accepted.any.includes(it) || typesTaking(set, it).length > 0,
  );
}

function typesTaking({ accepted }: KeywordSet, keyword: string): ValueType[] {
  return VALUE_TYPES.filter((it) => accepted[it].includes(keyword));
}

/** Returns a subschema's types, or undefined if `root-type` or `invalid-keyword` reports them. */
function declaredTypes({ schema, parent }: Subschema): string[] | undefined {
  if (!parent && schema.type !== 'object') return undefined;
  const types = typesOf(schema).map(asText);
  return types.every((it) => TYPE_NAMES.get(it) === it) ? types : undefined;
}

function fits(set: KeywordSet, takers: readonly string[], types: string[] | undefined): boolean {
  if (!types) return true;
  return types.length === 0 ? !set.needsType : types.some((it) => takers.includes(it));
}

function unknownFault(keyword: string, rejectedBy: Rejections): Fault {
  return {
    keys: [keyword],
    message: `The schema has "${shorten(keyword, 100)}".`,
    fix:
      FIXES.get(keyword) ??
      (CONSTRAINTS.has(keyword) ? 'Leave it out, and check this in the tool.' : 'Leave it out.'),
    rejectedBy,
  };
}

function misplacedFault(keyword: string, types: string[], rejectedBy: Rejections): Fault {
  const quoted = types.map((it) => `"${it}"`);
  const isTyped = types.length > 0;
  return {
    keys: [keyword],
    message: `A schema ${isTyped ? `of type ${listOf(quoted, 'or')}` : 'without a "type"'} has "${keyword}".`,
    fix: isTyped ? 'Correct the type, or leave the keyword out.' : 'Give the schema its "type".',
    rejectedBy,
  };
}
