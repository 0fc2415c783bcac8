import { isList, isObject } from '../../util/json';
import { JsonPath } from '../json-path';
import { Refusal } from '../refusal/refusal';
import { isRounded, type NumberSpellings } from './numbers';

/** The JSON text of repaired input, with each number as the model wrote it. */
export function stringifyExactly(input: unknown, numbers: NumberSpellings): string {
  return numbers.hasUnusual ? write(input, JsonPath.root, numbers) : JSON.stringify(input);
}

function write(value: unknown, path: JsonPath, numbers: NumberSpellings): string {
  if (isList(value))
    return `[${value.map((item, index) => write(item, path.child(index), numbers)).join()}]`;
  if (isObject(value)) {
    const members = Object.entries(value).map(
      ([key, item]) => `${JSON.stringify(key)}:${write(item, path.child(key), numbers)}`,
    );
    return `{${members.join()}}`;
  }
  if (typeof value !== 'number') return JSON.stringify(value);
  const spelling = numbers.of(value, path);
  // A repair must not lose digits, or guess which of two long numbers this was.
  if (isRounded(value, spelling) && (numbers.mustNotRound || typeof spelling !== 'string')) {
    const message = `"${path.text}" has more digits than a number can keep. Send the call as strict JSON, with each field in its own type.`;
    throw new Refusal([{ kind: 'ambiguous', path: path.text, message }]);
  }
  return spelling ?? JSON.stringify(value);
}
