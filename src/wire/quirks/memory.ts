import { isDeepStrictEqual } from 'node:util';
import { LRUCache } from 'lru-cache';
import { asText } from '../../util/fields';
import { hashOf } from '../../util/hash';
import type { JsonObject } from '../../util/json';
import { shorten } from '../../util/text';
import type { ProtocolName } from '../protocol';
import type { Quirk } from './quirks';

const MAX_REMEMBERED = 2000;
/**
 * The statuses that may reveal a quirk. OpenRouter answers 404 when no provider accepts a field,
 * and a chat template that objects fails with 500.
 */
const REJECTIONS: readonly unknown[] = [400, 404, 422, 500];

/** A request that is mended step by step until its server accepts it. */
export interface MendedRequest {
  /** The current body. It is the original object until something has to be mended. */
  readonly body: JsonObject;
  /** Mends the problem that a rejection reveals. Returns true if the body changed. */
  learnFrom(complaint: string | undefined): boolean;
  /** Records that the server accepted the request. Returns the notices that are new to the user. */
  accept(): string[];
}

export function mayShowQuirk(status: number | undefined): boolean {
  return REJECTIONS.includes(status);
}

/**
 * Remembers each server's quirks. They are kept by model, since a gateway may have a different
 * server behind each.
 */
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
      learnFrom(complaint = ''): boolean {
        const count = heeded.size;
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
