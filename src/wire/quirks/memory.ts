import { isDeepStrictEqual } from 'node:util';
import { LRUCache } from 'lru-cache';
import { asText } from '../../util/fields';
import { hashOf } from '../../util/hash';
import type { JsonObject } from '../../util/json';
import { shorten } from '../../util/text';
import type { ProtocolName } from '../protocol';
import type { Quirk } from './quirks';

const MAX_REMEMBERED = 2000;
/** OpenRouter answers 404 when no provider takes a field, and a chat template that objects fails with 500. */
const REJECTIONS: readonly unknown[] = [400, 404, 422, 500];

/** One request, on its way to a form that its server takes. */
export interface MendedRequest {
  /** The very object that was given, as long as there is nothing to mend in it. */
  readonly body: JsonObject;
  /** Mends what a rejection shows. True if that has changed the body. */
  learnFrom(status: number | undefined, complaint: string | undefined): boolean;
  /** The server has taken it. Gives what the user has not been told yet. */
  accept(): string[];
}

export function mayShowQuirk(status: number | undefined): boolean {
  return REJECTIONS.includes(status);
}

/** What the servers have turned out to need. By model, since a gateway has a different server behind each. */
export class QuirkMemory {
  private readonly known = new LRUCache<string, true>({ max: MAX_REMEMBERED });

  constructor(private readonly quirks: readonly Quirk[]) {}

  get isEmpty(): boolean {
    return this.known.size === 0;
  }

  begin(original: JsonObject, api: ProtocolName, server = ''): MendedRequest {
    const { quirks, known } = this;
    const model = asText(original.model);
    const keyOf = (quirk: Quirk): string => `${quirks.indexOf(quirk)} ${api} ${server} ${model}`;
    const exactKeyOf = (quirk: Quirk): string =>
      keyOf(quirk) + (quirk.isAboutSchemas ? hashOf(JSON.stringify(original.tools ?? [])) : '');
    const heeded = new Set(
      quirks.filter((it) => known.get(keyOf(it)) && known.get(exactKeyOf(it))),
    );

    function mended(suspected: readonly Quirk[]): JsonObject {
      return quirks.reduce((current, quirk) => {
        const isWanted = heeded.has(quirk) || suspected.includes(quirk);
        const next = isWanted ? quirk.mend(current, api) : current;
        if (isDeepStrictEqual(next, current)) return current;
        heeded.add(quirk);
        return next;
      }, original);
    }

    const request = {
      body: mended([]),
      learnFrom(status: number | undefined, complaint = ''): boolean {
        const count = heeded.size;
        if (mayShowQuirk(status))
          request.body = mended(quirks.filter(({ sign }) => sign.test(complaint)));
        return heeded.size > count;
      },
      accept: (): string[] =>
        [...heeded].flatMap((quirk) => {
          const { notice } = quirk;
          const isNew = !known.has(keyOf(quirk));
          known.set(keyOf(quirk), true).set(exactKeyOf(quirk), true);
          if (!notice || !isNew) return [];
          return `The server of ${shorten(model, 100)} rejected a request because of ${notice[0]}. Toolmend mends the copy that it sends, which now has ${notice[1]}.`;
        }),
    };
    return request;
  }
}
