// A shared gateway must not reveal its key, or show one user what another has sent.
import { readText, withText, type HeaderFields, type HttpReply } from '../upstream/http-reply';
import { errorReply } from './errors';
import type { Target } from './forwarded';
import { wireOf } from './gateway';
import { RequestKeys } from './keys';
import { hasToken } from './request-headers';

/**
 * The other routes that are allowed. The rest may reveal other users' prompts, as llama.cpp's
 * `/slots` does, or delete a model.
 */
const OTHER_ROUTES =
  /^(?:GET|HEAD) .*\/models(?:\/.+)?$|^POST .*\/(?:count_tokens|input_tokens|compact|embeddings|completions)$/;
/** Matches a path that could lead to another route once the server decodes it. */
const LEADS_ELSEWHERE = /(?:\.|%2e){2}|%(?:3f|23|00|25)|;/i;

/** Returns the refusal for a request that has the wrong key, or is not for a model. */
export function barredFrom(
  token: string,
  method: string,
  { pathname }: URL,
  headers: HeaderFields,
): HttpReply | undefined {
  if (!hasToken(headers, token))
    return errorReply(
      401,
      "The API key is not the one that Toolmend's gateway has for its clients.",
    );
  const isForModel =
    wireOf(method, pathname) !== undefined || OTHER_ROUTES.test(`${method} ${pathname}`);
  if (isForModel && !LEADS_ELSEWHERE.test(pathname)) return undefined;
  return errorReply(
    404,
    "Toolmend's gateway passes on only requests to a model, and for the list of models.",
  );
}

/** Hides the keys in an error reply, since a server may echo them. */
export async function withoutKeys(reply: HttpReply, { url, headers }: Target): Promise<HttpReply> {
  if (reply.status < 400) return reply;
  return withText(reply, new RequestKeys(url, headers).hide(await readText(reply)));
}
