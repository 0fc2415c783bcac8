import { asJsonBody, readParameters } from '../parameters';
import { tagged } from '../tagged';

const OPEN = /<\|open\|>argument key="([^"]{1,200})"(?: type="(\w{1,20})")?<\|sep\|>/y;
const CLOSE = /<\|close\|>argument(?:<\|sep\|>)?/g;
const JSON_BLOCK = /^\s*<\|open\|>json[^<>]{0,40}<\|sep\|>|<\|close\|>json<\|sep\|>\s*$/g;

/**
 * `<|open|>call tool="N"<|sep|><|open|>argument key="K"
 * type="string"<|sep|>V<|close|>argument<|sep|>…`
 */
export const kimiK3 = tagged({
  name: 'Kimi K3',
  openers: () => ['<|open|>tools', '<|open|>call'],
  wrapper: /<\|(?:open|close)\|>(?:tools|message)<\|sep\|>/y,
  start: /<\|open\|>(?:tools)?call tool="([^"]{1,200})"(?: index="\d{1,6}")?<\|sep\|>/y,
  end: /<\|close\|>call(?:<\|sep\|>)?/g,
  read: (body) => asJsonBody(body.replace(JSON_BLOCK, '')) ?? readParameters(body, OPEN, CLOSE),
});
