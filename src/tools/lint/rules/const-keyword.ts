import type { LintRule } from '../rule';

// Sources: Gemini (zed-extensions/mcp-server-brave-search#12).
export const constKeyword: LintRule = {
  id: 'const-keyword',
  *subschema({ schema }) {
    if (!('const' in schema)) return;
    const isCertain = typeof schema.const === 'string' && !('enum' in schema);
    const edits = [
      { keys: ['enum'], value: [schema.const] },
      { keys: ['const'], value: undefined },
    ];
    yield {
      keys: ['const'],
      message: 'A value is fixed with "const".',
      fix: 'Write an "enum" of one string.',
      rejectedBy: { gemini: 'request-fails' },
      quickFix: isCertain ? { title: 'Change to "enum"', edits } : undefined,
    };
  },
};
