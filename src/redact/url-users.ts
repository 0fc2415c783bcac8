import { matchAt } from '../util/match';
import type { Literal } from './literals';
import { looksGenerated } from './secret-values';
import type { Span } from './unescaped';

/** Schemes whose clients take a token or a password in the user's place. */
const TOKEN_SCHEME = /(?:https?|wss?|rediss?|nats):\/\/$/i;
const COMMON_USER = /^(?:git|user(?:name)?|name|admin|root|default|anonymous|oauth2|x-[a-z-]+)$/i;

/** The user of a URL that has no password, unless something shows it to be only a name. */
export function userOfUrl(text: string, span: Span): Literal | undefined {
  const user = text.slice(span.start, span.end);
  if (COMMON_USER.test(user)) return undefined;
  const isName = !looksGenerated(user) || /^[a-z._-]*\d{0,4}(?:-[a-z]+)?$/.test(user);
  if (user.length >= 16 || (user.length >= 8 && !isName)) return span;
  if (!TOKEN_SCHEME.test(text.slice(Math.max(0, span.start - 9), span.start))) return undefined;
  // A clone URL names the repository's owner twice.
  const path = matchAt(/[^\s"'`]{0,200}/y, text, span.end) ?? '';
  return path.includes(`/${user}/`) ? undefined : { ...span, isDoubtful: true };
}
