const FENCED = /^(`{3,}|~{3,})[^\n`]*\n([^]*?)(?:\n *\1\s*)?$/;
const SPAN = /^(`+)([^`]+)\1$/;
const LINE_START = /^(?: {0,3}> ?| {4}|\t)/;

/**
 * Returns the contents of a text that is one code block, code span or block quotation, and
 * undefined for any other text.
 */
export function unquote(source: string): string | undefined {
  const text = source.replace(/^\s*\n/, '').trimEnd();
  const code = FENCED.exec(text.trimStart()) ?? SPAN.exec(text.trimStart());
  if (code) return code[2];
  const lines = text.split('\n');
  if (!LINE_START.test(text) || !lines.every((it) => it.trim() === '' || LINE_START.test(it)))
    return undefined;
  return lines.map((it) => it.replace(LINE_START, '')).join('\n');
}
