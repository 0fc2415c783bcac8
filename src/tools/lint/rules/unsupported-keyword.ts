import { keywordFaults } from '../keyword-check';
import type { LintRule } from '../rule';
import { isStrictMode } from '../targets';

/** For Gemini, the `const-keyword` and `reference` rules already report these. */
const REPORTED_ELSEWHERE = new Set(['const', '$ref']);
/** Generators write these into most schemas, so Gemini's clients commonly remove them. */
const USUALLY_REMOVED = new Set(['$schema', 'additionalProperties']);

export const unsupportedKeyword: LintRule = {
  id: 'unsupported-keyword',
  subschema: (subschema, { targets, isMcp }) =>
    keywordFaults(subschema, (target, keyword) => {
      if (target !== 'gemini') return !isStrictMode(target);
      // An MCP server's SDK adds `$schema`, so the server's author cannot leave it out.
      if (keyword === '$schema' && isMcp) return false;
      if (USUALLY_REMOVED.has(keyword)) return targets.includes(target);
      return !REPORTED_ELSEWHERE.has(keyword);
    }),
};
