import { forEachChild, parse, type Command, type SyntaxNode } from 'unbash';
import { FAMILIES } from './families';
import type { Family } from './sign';

/** The deepest nesting that real commands use is a shell in a shell in a container. */
const MAX_NESTING = 3;
/** The deepest bracket nesting to parse. The parser slows down steeply on unclosed brackets. */
const MAX_DEPTH = 16;
const INNER_SHELL =
  /^(?:(?:ba|z|da)?sh(?: -\S+)*? -\w*c|(?:powershell|pwsh)(?: -(?:ExecutionPolicy|ep) \S+| -\S+)*? -c(?:ommand)?|cmd(?: \/+[ds])* \/+[ck]|wsl(?: -d \S+)?(?: --)?|ssh(?: -[piolFJ] \S+| -\S+)* \S+) (?=\S)/i;

const LAUNCHERS = FAMILIES.flatMap(({ launchers }) => launchers ?? []);

type Role = 'readers' | 'probes' | 'checks' | 'scripts';

/** One program that a command line starts. */
export interface Step {
  /** The words as the shell passes them to the program. */
  readonly words: readonly string[];
  /**
   * The program that does the work, without its folder and whatever only launches it, and then its
   * arguments.
   */
  readonly line: string;
  readonly program: string;
  /** The files that the step reads or writes with `<` and `>`. */
  readonly redirects: readonly string[];
  /** True if the step's exit code may be that of the whole command. */
  readonly decides: boolean;
  /** True if the step may have failed although the whole command did not. */
  readonly isMasked: boolean;
  /** True if the command tests the step, or has a fallback for its failure. */
  readonly isTested: boolean;
  /** True if the step reads the previous step's output. */
  readonly isFilter: boolean;
  /** True if the step's errors are discarded. */
  readonly isQuiet: boolean;
}

type Place = Omit<Step, 'words' | 'line' | 'program' | 'redirects'>;

const ALONE: Place = {
  decides: true,
  isMasked: false,
  isTested: false,
  isFilter: false,
  isQuiet: false,
};
const PASSED_OVER = { decides: false, isMasked: true };

/** Returns the programs of a command line in order. PowerShell and cmd are parsed as bash. */
export function stepsOf(command: string, place = ALONE, nesting = 0): Step[] {
  const steps: Step[] = [];
  const visit = (node: SyntaxNode, at: Place): void => {
    if (node.type === 'Command') steps.push(...stepsIn(node, at, nesting));
    if (node.type === 'TestCommand')
      steps.push({ words: ['[['], line: '[[', program: '[[', redirects: [], ...at });
    if (node.type !== 'Function' && node.type !== 'HereDoc')
      forEachChild(node, (child) => visit(child, placeOf(child, node, at)));
  };
  if (depthOf(command) > MAX_DEPTH) return steps;
  try {
    visit(parse(command), place);
  } catch (error) {
    // The command is nested too deeply to be read to its end.
    if (!(error instanceof RangeError)) throw error;
  }
  return steps;
}

function depthOf(command: string): number {
  let [depth, deepest] = [0, 0];
  for (const bracket of command.match(/[(){}]/g) ?? []) {
    depth = Math.max(0, depth + ('({'.includes(bracket) ? 1 : -1));
    deepest = Math.max(deepest, depth);
  }
  return deepest;
}

function placeOf(node: SyntaxNode, parent: SyntaxNode, at: Place): Place {
  switch (parent.type) {
    case 'Script':
    case 'CompoundList':
      return node === parent.commands.at(-1) ? at : { ...at, ...PASSED_OVER };
    case 'Statement':
      return parent.background ? { ...at, ...PASSED_OVER } : at;
    case 'Pipeline': {
      const isFilter = at.isFilter || node !== parent.commands[0];
      return { ...at, isFilter, ...(node !== parent.commands.at(-1) && PASSED_OVER) };
    }
    case 'AndOr': {
      const index = parent.commands.findIndex((it) => it === node);
      const instead = parent.commands[parent.operators.indexOf('||', index) + 1 || -1];
      if (!instead) return at;
      const isIgnored =
        instead.type === 'Command' && /^(?:true|:)$/.test(instead.name?.value ?? '');
      return { ...at, ...PASSED_OVER, isTested: !isIgnored };
    }
    case 'If':
    case 'Elif':
    case 'While':
      return node === parent.clause ? { ...at, ...PASSED_OVER, isTested: true } : at;
    case 'For':
      return { ...at, isMasked: true };
    case 'CommandExpansion':
    case 'ProcessSubstitution':
      return { ...at, ...PASSED_OVER, isFilter: true };
    default:
      return at;
  }
}

function stepsIn({ name, args, redirects }: Command, at: Place, nesting: number): Step[] {
  if (!name) return [];
  const words = [name, ...args].map((it) => (it.type === 'Word' ? it.value : it.text));
  const files = redirects.flatMap((it) => (it.type === 'Redirect' && it.target?.value) || []);
  const isNull = files.some((it) => /^(?:\/dev\/null|\$null|nul)$/.test(it));
  const isQuiet =
    at.isQuiet ||
    (isNull &&
      redirects.some(
        (it) =>
          it.operator === '&>' ||
          (it.descriptor?.type === 'FileDescriptor' && it.descriptor.value === 2),
      ));
  // On Windows, the backslashes in a program's path are not escapes.
  const line = withoutLaunchers([
    /^[^'"]*\\/.test(name.text) ? name.text : name.value,
    ...words.slice(1),
  ]);
  const { decides, isMasked, isTested, isFilter } = at;
  const shell = nesting < MAX_NESTING ? INNER_SHELL.exec(line)?.[0] : undefined;
  if (shell) return stepsOf(line.slice(shell.length), { ...at, isQuiet }, nesting + 1);
  return [
    {
      words,
      line,
      program: line.split(' ', 1)[0] ?? '',
      redirects: files,
      decides,
      isMasked,
      isTested,
      isFilter,
      isQuiet,
    },
  ];
}

const withoutFolder = (path: string): string =>
  path.replace(/^\S*[\\/](?=\S)/, '').replace(/^(\S+)\.(?:exe|cmd)(?= |$)/i, '$1');

function withoutLaunchers([name = '', ...args]: readonly string[]): string {
  let line = [withoutFolder(name.split(/[\\/]/).at(-1) ?? ''), ...args].join(' ');
  for (let count = 0; count < 2 * MAX_NESTING; count++) {
    const launcher = LAUNCHERS.find((it) => it.test(line))?.exec(line)?.[0];
    if (!launcher) break;
    line = withoutFolder(line.slice(launcher.length));
  }
  return line;
}

export function hasRole({ line }: Step, role: Role): boolean {
  return FAMILIES.some((family: Family) => family[role]?.test(line));
}
