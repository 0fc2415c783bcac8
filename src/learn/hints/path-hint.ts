import { basename, dirname, extname, isAbsolute, join, resolve } from 'node:path';
import { culpritsOf, destroys } from '../../diagnose/recovery/culprits';
import { realPathInside } from '../../util/inside';
import { foldName, listOf } from '../../util/text';
import { code, isPath } from '../names';
import { missingNameOf } from '../remedy';
import { pathFrom, type Scene } from './scene';
import { entriesOf, findNamed } from './walk';

const MAX_SHOWN = 2;
/** Shorter names, such as `io` and `ios`, are too often one letter apart by chance. */
const MIN_MISSPELT_LENGTH = 4;

/**
 * Qwen puts spaces between Chinese and Latin characters, and macOS may store an accent apart from
 * its letter.
 */
const folded = (name: string): string => foldName(name.normalize());
const stemOf = (name: string): string => folded(name).replace(/(?<=.)\.[^.]*$/, '');

/** Returns a hint with the one or two existing paths that are closest to a missing one. */
export function pathHint({ call, root, folder, error }: Scene): string | undefined {
  const given = missingNameOf(call);
  if (given === undefined || /[*?$~]/.test(given) || realPathInside(given, folder, [root]))
    return undefined;
  if (culpritsOf(call).some(destroys)) return undefined;
  if (
    call.topic === 'folder' &&
    pathFrom(root, folder) !== '' &&
    `/${pathFrom(root, folder)}`.endsWith(`/${given.replace(/^\.\/|\/$/g, '')}`)
  )
    return `The shell is in ${code(folder)} already.`;
  const wanted = resolve(folder, given);
  const known = new Set(wanted.split(/[\\/]/).map(stemOf));
  const isShowable = (path: string): boolean =>
    isPath(path, (it) => known.has(stemOf(it)) && /^[^.]*$|\.\w{1,8}$/.test(it)) &&
    realPathInside(path, root, [root]) !== undefined;
  const paths = nearest(wanted, root)
    .filter(isShowable)
    .map((it) => join(root, it));
  const shown = paths.map((it) => (isAbsolute(given) ? it : pathFrom(folder, it)));
  const isTold = (path: string): boolean =>
    dirname(path) === dirname(wanted)
      ? error.includes(`mean ${basename(path)}`) || error.includes(`mean ${path}`)
      : error.includes(path);
  if (paths.every(isTold)) return undefined;
  return `${paths.length === 1 ? 'This path exists' : 'These paths exist'}: ${listOf(shown.map(code), 'and')}.`;
}

/** Returns the closest paths relative to the root, or none if more than two are equally close. */
function nearest(wanted: string, root: string): string[] {
  const [name, stem] = [folded(basename(wanted)), stemOf(basename(wanted))];
  if (stem === '') return [];
  const pattern = patternFor(stem);
  const isNear = (it: string): boolean => pattern.test(it);
  const parent =
    realPathInside(dirname(wanted), root, [root]) === undefined ? undefined : dirname(wanted);
  const siblings = parent === undefined ? [] : entriesOf(parent);
  const siblingsWhere = (test: (name: string) => boolean): string[] =>
    siblings
      .filter((it) => test(it.name))
      .map((it) => pathFrom(root, join(dirname(wanted), it.name)));
  const beside = siblingsWhere(isNear);
  const folders = new Set(dirname(wanted).split(/[\\/]/).map(folded));
  const scoreOf = (path: string): number => {
    const segments = path.split('/').map(folded);
    const isSameName = segments.pop() === name;
    const shared = segments.filter((it) => folders.has(it)).length;
    // A file with another extension in an unrelated folder is a different file.
    return isSameName
      ? 2 * shared + 3
      : beside.length > 0 || shared === segments.length
        ? 2 * shared + 1
        : 0;
  };
  const scored = (beside.length > 0 ? beside : findNamed(root, isNear)).map((path) => ({
    path,
    score: scoreOf(path),
  }));
  const best = scored.reduce((most, { score }) => Math.max(most, score), 1);
  const named = scored.filter(({ score }) => score === best).map(({ path }) => path);
  const paths = named.length > 0 ? named : siblingsWhere((it) => isMisspelt(basename(wanted), it));
  return paths.length <= MAX_SHOWN ? paths : [];
}

/**
 * Whether two names differ by one extra letter, or by two that have changed places. A replaced
 * letter or a digit does not count, since `cart` and `card`, or `v1` and `v12`, are different files.
 */
function isMisspelt(a: string, b: string): boolean {
  if (Math.abs(a.length - b.length) > 1 || extname(a) !== extname(b)) return false;
  const [short, long] = a.length <= b.length ? [a, b] : [b, a];
  if (stemOf(short).length < MIN_MISSPELT_LENGTH) return false;
  let at = 0;
  while (at < short.length && short[at] === long[at]) at++;
  const [first, second] = [long.charAt(at), long.charAt(at + 1)];
  const isExtra = short.length < long.length;
  const meant = isExtra ? second : second + first;
  return (
    /^\p{L}+$/u.test(isExtra ? first : meant) &&
    short === long.slice(0, at) + meant + long.slice(at + 2)
  );
}

/**
 * Matches each name that has this stem. Folding every name of a large workspace would take too
 * long.
 */
function patternFor(stem: string): RegExp {
  const spelled = (form: string): string =>
    Array.from(
      stem.normalize(form),
      (it) => `\\u{${it.codePointAt(0)?.toString(16)}}[\\s_-]*`,
    ).join('');
  return new RegExp(`^[\\s_-]*(?:${spelled('NFC')}|${spelled('NFD')})(?:\\.[^.]*)?$`, 'iu');
}
