import type { Target } from './forwarded';
import { contentTypeOf, type HttpReply } from '../upstream/http-reply';
import { shorten } from '../util/text';
import type { Protocol } from '../wire/protocol';
import { RequestKeys } from './keys';

const API_NAMES = {
  chat: 'chat completions',
  messages: "Anthropic's Messages API",
  responses: 'the Responses API',
};

/** Whether a reply suggests a wrong URL: it is a redirect, a web page or a missing route. */
export function mayBeWrongUrl(reply: HttpReply): boolean {
  const { status } = reply;
  return status < 300
    ? contentTypeOf(reply).includes('html')
    : status < 400 || status === 404 || status === 405;
}

/** Returns the message that tells the user about a probably wrong URL. */
export function wrongUrlMessage(
  wire: Protocol,
  { url, headers }: Target,
  status: number,
  body: string,
): string {
  const address = url.origin + url.pathname;
  // Keys are hidden before shortening, since a truncated key would not be recognised.
  const text = new RequestKeys(url, headers).hide(body).replace(/\s+/g, ' ').trim();
  const said = text === '' || text.startsWith('<') ? '' : ` It said: "${shorten(text, 200)}"`;
  if (isAboutModel(body))
    return `${address} answered with HTTP ${status}. Check the model's id, or load it on the server.${said}`;
  const way =
    wire.name !== 'chat' && status >= 400
      ? ' If it speaks only chat completions, put LiteLLM in front of it, as the manual shows under "Run an open model".'
      : '';
  return `${address} answered with HTTP ${status}, but not as a model API does. Check the upstream URL, and that the server speaks ${API_NAMES[wire.name]}.${way}${said}`;
}

export function isAboutModel(body: string): boolean {
  return /\bmodel\b|providers|endpoints/i.test(body) && !body.trimStart().startsWith('<');
}
