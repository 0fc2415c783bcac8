import { isFailure, reasonOf, type Reason } from '../model/reason';
import { commandOf, type Summary } from '../model/summary';
import { hashOf } from '../util/hash';
import { culpritsOf } from './recovery/culprits';

const ID_LENGTH = 10;
/** The reasons whose subject identifies the problem. For the others it is a path, which varies. */
const NAMED = new Set<Reason>(['program-missing', 'script-missing', 'wrong-usage', 'service']);
/** The reasons that identify a problem by themselves, however a tool words them. */
const OF_EDITS = new Set<Reason>([
  'edit-not-found',
  'edit-not-unique',
  'edit-no-change',
  'not-read-first',
  'changed-since-read',
]);
const OF_PATHS = new Set<Reason>([
  'path-not-found',
  'path-not-absolute',
  'is-directory',
  'too-large',
]);
/** The reasons that are specific to one tool, whose errors quote the names of its fields. */
const OF_TOOL = new Set<Reason>(['invalid-call', 'unknown-tool', 'refused', 'other']);

const VARIABLE_PARTS: readonly (readonly [RegExp, string])[] = [
  [/(\w+:\/\/[^\s/'"]+)[^\s'"]*/g, '$1'],
  // Hosts, ports, statuses and error codes are kept, since they identify the problem.
  [/(?<![\w:/.-])(?:[A-Za-z]:)?[^\s'"`():,]*[\\/](?!\/)[^\s'"`():,]*(?::\d+)*/g, '…'],
  [/(?<![\w/.-])[\w-]+(?:\.[\w-]+)*\.[a-z]{1,4}(?::\d+)*(?![\w.])/g, '…'],
  [/\b(?=[\w-]*\d)(?:[\da-f]{7,}|[\w-]{16,})\b/gi, '…'],
  [
    /(?<!\w|(?:localhost|\d):|(?:port|status|code|error|HTTP)[: ]{1,2}-?)\d+(?:[.,]\d+)*(?: ?(?:ms|s|m|[KM]B))?(?![\w:]\d)/gi,
    '0',
  ],
  [/(?:[…0] ?)+/g, '…'],
];
const QUOTED = /(?<!\w)(?:'[^']*'|"[^"]*"|`[^`]*`|‘[^’]*’)/g;
const SHELL = /^\S*sh(?::(?: (?:eval|-c|line \d+|\d+)|\d+))*: /;

/**
 * Returns an id shared by all failures that one change would fix, or undefined for a non-failure.
 */
export function problemIdOf(call: Summary): string | undefined {
  const reason = reasonOf(call);
  return isFailure(reason)
    ? hashOf(JSON.stringify([reason, call.topic, ...namesOf(call, reason)])).slice(0, ID_LENGTH)
    : undefined;
}

function namesOf(call: Summary, reason: Reason): unknown[] {
  const { errorLine, subject, tool, endpoint, source } = call;
  if (reason === 'refused') return [tool, call.kinds, call.fields];
  if (reason === 'unknown-tool') return [tool];
  if (OF_EDITS.has(reason)) return [];
  const command = commandOf(call);
  if (command === undefined && OF_PATHS.has(reason)) return [tool];
  const isOwn =
    OF_TOOL.has(reason) ||
    source === 'mcp' ||
    tool.includes('__') ||
    (reason === 'service' && command === undefined);
  const owner = isOwn ? [tool, source === 'mcp' ? endpoint : undefined] : [];
  const program = (): string | undefined =>
    command === undefined ? tool : culpritsOf(call)[0]?.program;
  if (errorLine === undefined) return [...owner, subject ?? program()];
  if (subject === undefined || !NAMED.has(reason))
    return [...owner, fixedPartOf(errorLine, call, reason)];
  return [
    ...owner,
    subject,
    reason === 'wrong-usage' || reason === 'service' ? program() : undefined,
  ];
}

/** Returns an error line without the parts that vary between occurrences. */
function fixedPartOf(errorLine: string, { preview, subject }: Summary, reason: Reason): string {
  const values = [
    subject,
    ...Array.from(preview.matchAll(/": ?"([^"\\]{2,})"/g), ([, value]) => value),
  ];
  const echoless = values.reduce<string>(
    (line, value) => (value ? withoutWord(line, value) : line),
    errorLine.replace(SHELL, ''),
  );
  const line =
    reason === 'invalid-call' || reason === 'program-missing'
      ? echoless
      : echoless.replace(QUOTED, '…');
  // Text after a known error is a hint that a tool gives only sometimes, so it is dropped.
  const [error = line] =
    OF_TOOL.has(reason) || reason === 'command-failed'
      ? []
      : line.split(/(?<=\w{3})\.(?: [A-Z]|$)/);
  return VARIABLE_PARTS.reduce((text, [pattern, filler]) => text.replace(pattern, filler), error);
}

function withoutWord(line: string, word: string): string {
  const at = line.lastIndexOf(word);
  const isWhole = at >= 0 && !/\w/.test((line[at - 1] ?? '') + (line[at + word.length] ?? ''));
  return isWhole ? `${line.slice(0, at)}…${line.slice(at + word.length)}` : line;
}
