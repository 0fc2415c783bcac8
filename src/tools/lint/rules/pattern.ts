import { isCheckablePattern } from '../../../engine/schema/patterns';
import { isReadBy } from '../keyword-check';
import type { Fault, LintRule } from '../rule';
import { typesOf, type Subschema } from '../subschemas';

/** If a schema has one of these keywords, llama.cpp uses it and never reads the pattern. */
const BEFORE_PATTERN = ['$ref', 'oneOf', 'anyOf', 'const', 'enum'];

// Sources: OpenAI (vercel/ai#21037); Ollama (ollama/ollama#18226); xAI
// (NousResearch/hermes-agent#28122). Missing anchors: LM Studio
// (lmstudio-ai/lmstudio-bug-tracker#2197) and older llama.cpp (ggml-org/llama.cpp#26939).
export const pattern: LintRule = {
  id: 'pattern',
  *subschema(subschema) {
    const {
      schema: { pattern },
      keywords,
    } = subschema;
    if (typeof pattern !== 'string') return;
    const keys = ['pattern'];
    if (!compiles(pattern)) {
      return yield {
        keys,
        message: 'The pattern is not a regular expression.',
        fix: 'Correct it.',
        isContradiction: true,
      };
    }
    yield* grammarFaults(pattern, subschema);
    // In a class, "\b" is a backspace.
    const outsideClasses = pattern.replace(/(\\.)|\[(?:\\.|[^\]\\[])*\]/gs, '$1');
    if (/\\[1-9kbB]/.test(outsideClasses.replaceAll('\\\\', ''))) {
      yield {
        keys,
        message: 'The pattern has a backreference or a word boundary.',
        fix: 'Write it without, or check the value in the tool.',
        rejectedBy: { 'anthropic-strict': 'request-fails' },
      };
    }
    // Escapes and classes hold characters that only look like syntax.
    if (/\(\?<?[=!]/.test(pattern.replace(/\\.|\[(?:\\.|[^\]\\[])*\]/gs, 'x'))) {
      yield {
        keys,
        message:
          'The pattern has a lookahead or lookbehind, as those of some zod versions do for an e-mail address.',
        fix: 'Write it without, or check the value in the tool.',
        rejectedBy: {
          openai: 'request-fails',
          xai: 'request-fails',
          'anthropic-strict': 'request-fails',
        },
      };
      return;
    }
    const failsOllama = keywords.includes('items') && /\\[/-]/.test(pattern.replaceAll('\\\\', ''));
    yield {
      keys,
      message: failsOllama
        ? 'The pattern of an item has "\\/" or "\\-".'
        : 'A string has a "pattern".',
      fix: failsOllama
        ? 'Write "/" bare, and "-" last in its class.'
        : 'Describe the form in words, and check it in the tool.',
      rejectedBy: { ...(failsOllama && { ollama: 'request-fails' }), xai: 'request-fails' },
    };
  },
};

function* grammarFaults(pattern: string, subschema: Subschema): Iterable<Fault> {
  const { schema } = subschema;
  const isString = schema.type === undefined || typesOf(schema).includes('string');
  if (!isString || BEFORE_PATTERN.some((it) => it in schema) || !isReadBy('llama.cpp', subschema))
    return;
  const history =
    'llama.cpp refused that until at least August 2026, and its newer builds ignore the pattern.';
  if (!pattern.startsWith('^') || !pattern.endsWith('$')) {
    yield {
      keys: ['pattern'],
      message: `The pattern does not both start with "^" and end with "$". ${history}`,
      fix: 'Add both anchors, with ".*" where more text may stand.',
      rejectedBy: { 'lm-studio': 'request-fails', 'llama.cpp': 'older-builds-fail' },
    };
  }
  if (/\\[dws]/i.test(pattern.replaceAll('\\\\', ''))) {
    yield {
      keys: ['pattern'],
      message: `The pattern has a shorthand such as "\\d", "\\w" or "\\s". ${history}`,
      fix: 'Write the class out, such as "[0-9]".',
      rejectedBy: { 'llama.cpp': 'older-builds-fail', 'lm-studio': 'may-fail' },
    };
  }
}

/**
 * Whether a pattern compiles in JavaScript or in RE2, which has most of Python's and Go's syntax.
 */
function compiles(pattern: string): boolean {
  try {
    return Boolean(new RegExp(pattern));
  } catch {
    return isCheckablePattern(pattern);
  }
}
