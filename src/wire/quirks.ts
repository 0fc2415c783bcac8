import type { Endpoint, ModelInfo, Quirk } from './endpoint';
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
  // Kimi, while it thinks.
  ['no-forced-call', /tool.?choice/i],
];

export function quirksOf({ quirks }: Endpoint, { id }: ModelInfo): ReadonlySet<Quirk> {
  return quirks.get(id) ?? new Set();
}

/** The quirk that an error shows, if the request was not already put to suit it. */
export function quirkShownBy(
  { facts: { status, complaint = '' } }: EndpointError,
  heeded: ReadonlySet<Quirk>,
): Quirk | undefined {
  // OpenRouter answers 404 when none of its providers takes a field.
  if (status !== 400 && status !== 404 && status !== 422) return undefined;
  return SIGNS.find(([quirk, sign]) => !heeded.has(quirk) && sign.test(complaint))?.[0];
}
