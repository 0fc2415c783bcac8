import { foldName } from '../../util/text';

/** A file of one of these names stands for its folder, so the folder is part of the name. */
const FOLDER_NAMED = /^(?:index|init|mod|page|route|layout|readme|package|skill)$/;
/** A project has many files of these names, so only a close one can be the same. */
const COMMON = /^(?:main|lib|app|type|util|config)$/;

function partsOf(path: string): string[] {
  return path
    .toLowerCase()
    .split(/[\\/]/)
    .filter((it) => it !== '' && it !== '.' && it !== '..');
}

const stemOf = (name = ''): string =>
  foldName(name.replace(/(?<=.)\.[^.]*$/, '')).replace(/s$/, '');

export function isSamePath(a: string, b: string): boolean {
  return a.replaceAll('\\', '/') === b.replaceAll('\\', '/');
}

/**
 * Whether `found` is the file that `missed` was meant for: in another folder, or with another
 * extension or spelling.
 */
export function isMeantPath(missed: string, found: string): boolean {
  const [ours, theirs] = [partsOf(missed), partsOf(found)];
  const [name, other] = [ours.at(-1), theirs.at(-1)];
  if (name === undefined || other === undefined) return false;
  const isSameFolder = ours.length === 1 || theirs.length === 1 || ours.at(-2) === theirs.at(-2);
  // `button.ts` may be `button/index.ts`.
  if (stemOf(name) !== stemOf(other))
    return stemOf(name) === stemOf(theirs.at(-2)) && /^(?:index|init|mod)$/.test(stemOf(other));
  if (isSameFolder) return true;
  if (foldName(name) !== foldName(other) || FOLDER_NAMED.test(stemOf(name))) return false;
  // `src/utils.ts` may be `src/lib/utils.ts`, or the reverse.
  return (
    !COMMON.test(stemOf(name)) || ours.at(-2) === theirs.at(-3) || ours.at(-3) === theirs.at(-2)
  );
}
