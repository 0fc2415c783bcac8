import { asJsonBody, readParameters } from '../parameters';
import { tagged } from '../tagged';

const OPEN = /<parameter=([^<>\n]{1,200})>/y;
const CLOSE = /<\/parameter>/g;

/**
 * `<tool_call><function=N><parameter=K>V</parameter></function></tool_call>`, with one tag per
 * line. Seed-OSS has its own outer tag.
 */
export const qwenXml = tagged({
  name: 'Qwen XML',
  openers: () => ['<tool_call>', '<seed:tool_call>', '<function='],
  wrapper: /<\/?(?:seed:)?tool_call>/y,
  start: /<function=([^<>\n]{1,200})>/y,
  end: /<\/function>/g,
  read(body, following) {
    const json = asJsonBody(body);
    if (json) return json;
    // The last parameter may be left open, if it is plain that the call ends here.
    const isOpen = body.trim() !== '' && !body.trimEnd().endsWith('</parameter>');
    if (isOpen && !/^\s*(?:<\/(?:seed:)?tool_call>|$)/.test(following)) return undefined;
    const parameters = readParameters(isOpen ? `${body}</parameter>` : body, OPEN, CLOSE);
    if (isOpen && parameters?.at(-1)?.text.includes('</parameter>')) return undefined;
    const isIndented = /^\s*?\n[ \t]+</.test(body);
    const isOnOneLine = /^ +</.test(body);
    return parameters?.map(({ key, text }) => ({
      key,
      text: text.replace(/^\r?\n|\r?\n$/g, ''),
      isPadded:
        (isIndented && /\n[ \t]+$/.test(text)) ||
        ((isIndented || isOnOneLine) && /^ [^]* $/.test(text)),
    }));
  },
});
