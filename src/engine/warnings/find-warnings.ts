import { isList, isObject } from '../../util/json';
import { shorten } from '../../util/text';
import { JsonPath } from '../json-path';
import type { WarningKind } from '../kinds';
import { shapesBelow, type Shape } from '../schema/shape';
import { narrowByTags } from '../schema/tags';
import { findRepeatedKey } from '../syntax/repeated-keys';
import type { Warning } from '../types';
import { KEY_CHECKS, LIST_CHECKS, STRING_CHECKS } from '.';
import type { CheckedInput, ObjectSite } from './warning';

/** The most warnings to report, which is more than a message to the model could hold. */
const MAX_WARNINGS = 10;
const MAX_UNKNOWN_KEYS = 20;

/** What looks damaged in a call that may run. `json` is its text. */
export function findWarnings(
  call: CheckedInput,
  json: string,
  rootShapes: readonly Shape[],
): Warning[] {
  const warnings: Warning[] = [];
  const add = (kind: WarningKind, path: string, rest: string | undefined): void => {
    if (rest === undefined || warnings.length === MAX_WARNINGS) return;
    if (warnings.some((it) => it.kind === kind && it.path === path)) return;
    warnings.push({ kind, path, message: `"${shorten(path, 100)}" ${rest}` });
  };

  function visit(
    value: unknown,
    path: JsonPath,
    shapes: readonly Shape[],
    owner: ObjectSite,
  ): void {
    if (typeof value === 'string') {
      const site = { text: value, path, shapes, owner, call };
      for (const check of STRING_CHECKS) {
        const message = check.find(site);
        if (message) add(check.kind, path.text, message);
      }
    } else if (isList(value)) {
      for (const check of LIST_CHECKS) add(check.kind, path.text, check.find(value, path));
      const lists = shapes.filter((it) => it.admits(value));
      for (const [index, item] of value.entries())
        visit(
          item,
          path.child(index),
          shapesBelow(lists, (it) => it.item(index).shapes),
          owner,
        );
    } else if (isObject(value)) {
      const fitting = narrowByTags(
        value,
        shapes.filter((it) => it.admits(value)),
      );
      const site = { object: value, path, shapes: fitting };
      checkKeys(site);
      for (const [key, item] of Object.entries(value))
        visit(
          item,
          path.child(key),
          shapesBelow(fitting, (it) => it.field(key).shapes),
          site,
        );
    }
  }

  function checkKeys(site: ObjectSite): void {
    const { object, path, shapes } = site;
    // In a map, any key may be data.
    if (shapes.length === 0 || shapes.some(({ isMap }) => isMap)) return;
    const unknown = Object.keys(object).filter(
      (key) => !shapes.some(({ fields }) => fields.has(key)),
    );
    for (const key of unknown.slice(0, MAX_UNKNOWN_KEYS)) {
      for (const check of KEY_CHECKS) {
        const found = check.find(key, site);
        if (!found) continue;
        add(check.kind, path.child(found.key).text, found.message);
        break;
      }
    }
  }

  const repeated = findRepeatedKey(json, call.input);
  if (repeated !== undefined)
    add(
      'repeated-key',
      repeated,
      'is given twice, with different values, and only the last counts.',
    );
  visit(call.input, JsonPath.root, rootShapes, {
    object: call.input,
    path: JsonPath.root,
    shapes: [],
  });
  return warnings;
}
