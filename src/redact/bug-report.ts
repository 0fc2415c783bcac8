import { checkToolCall } from '../engine/check';
import { verdictFields, withVerdict, type CallRecord, type RecordedCall } from '../model/call';
import { summaryOf } from '../model/summary';
import { withoutProse, wordsOf } from '../tools/schema-words';
import { foldName } from '../util/text';
import { maskSecrets } from './secrets';

/** Words that are kept in any call, since they are part of a fault's shape. */
const SYNTAX_WORDS =
  'true false null none arguments parameters args params input name type object properties function item items';
const TAG_WORD =
  '(?:tools?|calls?|DSML|function|invoke|parameter|arg|argument|key|value|think|end|begin|start|sep|section|im|of|sentence|endoftext)';
/**
 * Matches a model's own markup, but not a user's tag such as `<toolbar>` that only starts alike.
 */
const MARKUP = String.raw`https?:\/\/|\x60{3}json|<\/?[|｜]?${TAG_WORD}(?:[_▁|｜]${TAG_WORD}){0,6}(?![\p{L}\p{N}_▁-]|[|｜][\p{L}\p{N}])`;
const TOKEN = new RegExp(
  String.raw`(${MARKUP})|(\\u[\da-fA-F]{4})|(\\[\\"'/bfnrt])|[\p{L}\p{N}\p{M}_-]+|[^\0-\x7f“”‘’„，：｜\u00a0\ufeff\u200b]`,
  'gu',
);

/** Markdown that shows the fault, with every word and number of the arguments replaced. */
export function bugReportOf(call: RecordedCall, version: string): string {
  const { record, schema } = maskSecrets(call);
  const bare = withoutProse(schema) as object | undefined;
  const raw = scrub(
    call.record.raw,
    new Set(`${SYNTAX_WORDS} ${wordsOf(bare).join(' ')}`.split(' ').map(foldName)).add(
      foldName(record.tool),
    ),
  );
  const verdict = checkToolCall({ name: record.tool, inputSchema: bare }, raw, record.options);
  const describe = (it: CallRecord): string => [it.outcome, ...summaryOf(it).kinds].join(', ');
  const [was, now] = [describe(record), describe(withVerdict(record, verdictFields(verdict)))];
  const facts = {
    toolmend: version,
    // Anything after the name is leaked markup that may contain arguments, so it is scrubbed.
    tool: record.tool.replace(/[^\w.:/*-].*/s, (rest) => scrub(rest, new Set())),
    // A local server may name a model by its file, in the user's home folder.
    model: record.model.replace(/^(?:[a-z]:|~)?[\\/].*[\\/]/i, ''),
    source: record.source,
    options: record.options,
    fate: record.fate,
    verdict: was,
  };
  return [
    '## Toolmend bug report',
    'What I expected instead: ',
    block('json', JSON.stringify(facts, undefined, 2)),
    `Arguments, with their words and numbers replaced. ${was === now ? 'They get the same verdict as the original.' : `Unlike the original they come out as: ${now}.`}`,
    block('text', raw),
    'Schema, without its descriptions:',
    block('json', JSON.stringify(bare ?? null, undefined, 2)),
  ].join('\n\n');
}

function block(language: string, text: string): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = '`'.repeat(longest + 1);
  return `${fence}${language}\n${text}\n${fence}`;
}

/**
 * Replaces the words of a text, keeping punctuation and escapes. A word is kept only if it is in
 * the vocabulary and is a whole key or value.
 */
function scrub(raw: string, vocabulary: ReadonlySet<string>): string {
  return raw.replace(
    TOKEN,
    (token: string, markup?: string, unicode?: string, escape?: string, at = 0) => {
      if (markup ?? escape) return token;
      if (unicode) return '\\u00e9';
      const [before, after] = [
        raw.slice(Math.max(0, at - 3), at),
        raw.slice(at + token.length, at + token.length + 6),
      ];
      const isKey =
        /^(?:\\*["'”]?\s?[:：]|[.[]\w+["[\].])/.test(after) && /(?:["'“{,.]\s?|^)$/.test(before);
      const isValue = /["'“:[,]\s?$|^$/.test(before) && /^(?:\\*["'”]|\s?[,}\]]|$)/.test(after);
      if ((isKey || isValue) && vocabulary.has(foldName(token))) return token;
      const isIndex = /^\d\d?$/.test(token) && (/^\\*":/.test(after) || /\w\[$/.test(before));
      if (isIndex) return token;
      return token.replace(/[^_-]/gu, (char, position: number) => {
        if (/\d/.test(char)) return char === '0' && position === 0 ? '0' : '9';
        return /[A-Z]/.test(char) ? 'X' : /[a-z]/.test(char) ? 'x' : 'é';
      });
    },
  );
}
