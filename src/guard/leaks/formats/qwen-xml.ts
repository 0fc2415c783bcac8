import type { LeakFormat } from '../format';
import { readParameters } from '../parameters';

const OPEN = /<parameter=([^<>\n]{1,200})>/y;
const CLOSE = /<\/parameter>/g;

/** `<tool_call><function=N><parameter=K>V</parameter></function></tool_call>`, a tag a line. */
export const qwenXml: LeakFormat = {
  name: 'Qwen XML',
  openers: () => ['<tool_call>', '<function='],
  wrapper: /<\/?tool_call>/y,
  start: /<function=([^<>\n]{1,200})>/y,
  end: /<\/function>/g,
  read(body, following) {
    // The last parameter may be left open, if it is plain that the call ends here.
    const isOpen = body.trim() !== '' && !body.trimEnd().endsWith('</parameter>');
    if (isOpen && !/^\s*(?:<\/tool_call>|$)/.test(following)) return undefined;
    const parameters = readParameters(isOpen ? `${body}</parameter>` : body, OPEN, CLOSE);
    if (isOpen && parameters?.at(-1)?.text.includes('</parameter>')) return undefined;
    return parameters?.map(({ key, text }) => ({ key, text: text.replace(/^\r?\n|\r?\n$/g, '') }));
  },
};
