import { join, posix } from 'node:path';
import { FAMILIES } from '../../diagnose/families';
import { culpritsOf } from '../../diagnose/recovery/culprits';
import { asObject } from '../../util/fields';
import { readInside, realPathInside } from '../../util/inside';
import { parseJson } from '../../util/json';
import { listOf, similarity } from '../../util/text';
import { code, isName, isNameBeside, isPath } from '../names';
import { manifestOf, scriptsFor, scriptsIn } from '../on-disk';
import { packageOf } from '../remedy';
import { pathFrom, type Scene } from './scene';
import { findNamed } from './walk';

const MAX_SCRIPTS = 20;
const MAX_FOLDERS = 3;
/** The search is shallow, since a project's packages lie near its root. */
const MAX_DEPTH = 3;
const MAX_MANIFESTS = 100;

/** Returns a hint that lists the available scripts, and the packages that have the missing one. */
export function scriptHint({ call, root, folder }: Scene): string | undefined {
  const { subject: wanted = '' } = call;
  const runner = culpritsOf(call)[0]?.program ?? '';
  const manifest = manifestOf(runner);
  if (manifest === undefined) return undefined;
  const manifests = findNamed(root, (it) => it === manifest, MAX_DEPTH).slice(0, MAX_MANIFESTS);
  const selected = packageOf(call);
  const start = selected === undefined ? folder : folderOfPackage(selected, manifests, root);
  const own = start === undefined ? undefined : scriptsFor(runner, start, root);
  if (!own || own.scripts.includes(wanted)) return undefined;
  const names = own.scripts
    .filter((it) => isNameBeside(it, wanted))
    .sort((a, b) => similarity(b, wanted) - similarity(a, wanted));
  const file = pathFrom(root, own.file);
  const others = manifests.filter((it) => scriptsIn(it, root)?.includes(wanted));
  const shown = [
    ...names.slice(0, MAX_SCRIPTS).map(code),
    ...(own.scripts.length > Math.min(names.length, MAX_SCRIPTS) ? ['others'] : []),
  ];
  const elsewhere = foldersText(others, root);
  const sentences = [
    names.length > 0 && isPath(file) && `${code(file)} has the scripts ${listOf(shown, 'and')}.`,
    elsewhere && `The script that you asked for is in ${elsewhere}.`,
  ];
  return sentences.filter(Boolean).join(' ') || undefined;
}

function folderOfPackage(
  name: string,
  manifests: readonly string[],
  root: string,
): string | undefined {
  const nameIn = (file: string): unknown =>
    asObject(parseJson(readInside(file, root, [root])?.toString().trim() ?? '')).name;
  const file = manifests.find(
    (it) => posix.dirname(it) === posix.normalize(name) || nameIn(it) === name,
  );
  return file && join(root, posix.dirname(file));
}

/** Returns a hint that says where the repository or the manifest is. */
export function directoryHint({ call, root, folder }: Scene): string | undefined {
  const commands = culpritsOf(call).flatMap(({ line, words }) => [line, words.join(' ')]);
  const [, name] =
    FAMILIES.flatMap((it) => it.manifests ?? []).find(([command]) =>
      commands.some((it) => command.test(it)),
    ) ?? [];
  const found = name ? findNamed(root, (it) => name.test(it), MAX_DEPTH) : [];
  // If the current folder already has one, it is not what was missing.
  if (found.some((it) => join(root, posix.dirname(it)) === folder)) return undefined;
  const depthOf = (path: string): number => path.split('/').length;
  const [first = ''] = found;
  const folders = foldersText(
    found.filter((it) => depthOf(it) <= depthOf(first) + 1),
    root,
  );
  const what = posix.basename(first);
  if (!folders) return undefined;
  return what === '.git'
    ? `There is a git repository in ${folders}.`
    : `There is ${isName(what) ? `a ${code(what)}` : 'a project file'} in ${folders}.`;
}

/** Lists the files' folders as absolute paths, since the shell may be anywhere. */
function foldersText(files: readonly string[], root: string): string | undefined {
  const folders = new Set(
    files.filter((it) => realPathInside(it, root, [root])).map((it) => posix.dirname(it)),
  );
  const shown = [...folders].filter((it) => isPath(it)).slice(0, MAX_FOLDERS);
  return shown.length > 0
    ? listOf(
        shown.map((it) => code(join(root, it))),
        'and',
      )
    : undefined;
}
