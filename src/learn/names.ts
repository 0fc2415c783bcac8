import { maskText } from '../redact/mask-text';

// An instruction file is obeyed indefinitely, and a hint is trusted. So the only text from a tool
// or a model that enters either is a name of these shapes: too short to be an instruction, and not
// a secret.

const NAME = /^[A-Za-z_][\w.:+-]*$/;
const FLAG = /^--?[A-Za-z][A-Za-z\d-]*$/;
const SEGMENT = /^[\p{L}\p{N}_.@[\]()+-]+(?: [\p{L}\p{N}_.-]+)?$/u;
/** Matches a generated token, which mixes letters and digits. */
const GENERATED = /(?=[a-z]*\d)(?=\d*[a-z])[a-z\d]{10,}/i;
/** These folders are in so many projects that their names say nothing. */
const USUAL_FOLDER =
  /^(?:src|lib|apps?|packages|crates|components|tests?|java|kotlin|com|org|internal|pkg|cmd)$/;
const LIMITS = { length: 24, pathLength: 80, partWords: 2, words: 5 };

/** Estimates a text's words. In scripts without spaces, two characters count as one word. */
function wordsIn(text: string): number {
  // The first form is an abbreviation such as `e2e` or `i18n`.
  const words = /\b[a-z]\d+[a-z]\b|[A-Z]{2,12}(?![a-z])|[A-Z]?[a-z]{1,14}|[^\P{L}a-zA-Z]{1,2}/gu;
  return text.match(words)?.length ?? 0;
}

const isPlain = (text: string): boolean => text.length <= LIMITS.length && !GENERATED.test(text);

/** Whether a command, a path or a name has too few words to be an instruction. */
export function isBrief(text: string): boolean {
  const counts = text
    .split(/[ /]|__/)
    .filter((it) => !USUAL_FOLDER.test(it))
    .map((it) => wordsIn(it.replace(/(?<=.)\.\w{1,5}$/, '')));
  return (
    counts.every((it) => it <= LIMITS.partWords) &&
    counts.reduce((a, b) => a + b, 0) <= LIMITS.words
  );
}

const hasNameShape = (text: string): boolean =>
  NAME.test(text) && isPlain(text) && !hasSecret(text);

/** Whether a text is safe to use as the name of a program, script, file type or tool field. */
export function isName(text: string | undefined): text is string {
  return text !== undefined && hasNameShape(text) && isBrief(text);
}

/** Like `isName`, but the words of `asked`, which the model wrote itself, are not counted. */
export function isNameBeside(text: string, asked: string): boolean {
  const known = new Set(asked.split(/[:_-]/));
  const rest = text.split(/[:_-]/).filter((it) => !known.has(it));
  return hasNameShape(text) && isBrief(rest.join('-'));
}

export function isModule(text: string | undefined): text is string {
  const [scope, name] = /^@([^/]+)\/(.+)$/.exec(text ?? '')?.slice(1) ?? [];
  return scope === undefined ? isName(text) : isName(scope) && isName(name);
}

export function isTool(text: string): boolean {
  const parts = text.split('__');
  return parts.length <= 3 && parts.every(isName);
}

export function isFlag(text: string | undefined): text is string {
  return text !== undefined && FLAG.test(text) && isPlain(text) && isBrief(text);
}

/**
 * Whether a text is a safe relative path with forward slashes. Segments that pass `known` were
 * written by the model itself, and need no check.
 */
export function isPath(
  path: string | undefined,
  known: (segment: string) => boolean = () => false,
): path is string {
  const segments = path?.split('/').filter((it) => !known(it)) ?? [''];
  return (
    segments.every(
      (it) =>
        SEGMENT.test(it) &&
        it !== '..' &&
        !it.startsWith('-') &&
        isPlain(it.replace(/\.\w{1,5}$/, '')) &&
        wordsIn(it.replace(/\.\w{1,5}$/, '')) <= LIMITS.partWords,
    ) &&
    isBrief(segments.join('/')) &&
    segments.join('/').length <= LIMITS.pathLength &&
    !hasSecret(path ?? '')
  );
}

export function hasSecret(text: string): boolean {
  return maskText(text) !== text;
}

export const code = (text: string): string => `\`${text}\``;
