import type { Endpoint, Quirk } from './endpoint';
import type { EndpointError } from './errors';

/** The complaint that shows each quirk. */
const SIGNS: readonly [Quirk, RegExp][] = [
  ['no-usage-option', /stream_options/],
  // DeepSeek and Kimi, about calls in the history that another model made.
  ['needs-reasoning', /^(?=.*reasoning_content).*(?:missing|must be passed|required)/i],
  [
    'no-reasoning',
    /^(?=.*reasoning(?:_content|_details|['"`])).*(?:unsupported|not (?:permitted|allowed|supported)|unknown|extra)/i,
  ],
];

/** True if the error shows something new about the server, so that the request can be put better. */
export function learnQuirk({ api, quirks }: Endpoint, { facts }: EndpointError): boolean {
  if (api !== 'openai' || (facts.status !== 400 && facts.status !== 422)) return false;
  const [quirk] =
    SIGNS.find(([name, sign]) => !quirks.has(name) && sign.test(facts.complaint ?? '')) ?? [];
  if (quirk) quirks.add(quirk);
  return quirk !== undefined;
}
