import { shorten } from '../util/text';
import type { Target } from './gateway';
import { contentTypeOf, readText, type HttpReply } from '../upstream/http-reply';
import { RequestKeys } from './keys';

/** A redirect, a web page, or a missing route that the server does not explain in JSON. */
export function isWrongUrl(reply: HttpReply): boolean {
  const [{ status }, type] = [reply, contentTypeOf(reply)];
  if (status === 404 || status === 405) return !type.includes('json');
  return status < 300 ? type.includes('html') : status < 400;
}

export async function wrongUrlMessage(
  { url, headers }: Target,
  response: HttpReply,
): Promise<string> {
  // Hidden first, since the start of a key that is cut would not be recognised.
  const text = new RequestKeys(url, headers)
    .hide(await readText(response))
    .replace(/\s+/g, ' ')
    .trim();
  const said = text === '' || text.startsWith('<') ? '' : ` It said: "${shorten(text, 200)}"`;
  return `${url.origin}${url.pathname} answered with HTTP ${response.status}, but not as a model API does. Check the upstream URL, and that the server speaks this API.${said}`;
}
