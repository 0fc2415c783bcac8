import type { Repair } from '../engine/types';
import type { CallRecord, RecordedCall } from '../model/call';
import { isObject } from '../util/json';
import { maskExcerpt } from './excerpts';
import type { Filler } from './fillers';
import { overwrite } from './overwrite';
import { repeatFinder, type RepeatFinder } from './repeats';
import { schemaSecrets } from './schema-secrets';
import { searcherFor, valuesOf, type Searched } from './search';

/** A call's secrets, found once, so that several fillers can be tried on them. */
export interface CallMask {
  readonly secrets: readonly string[];
  raw(fill: Filler): string;
  schema(fill: Filler): object | undefined;
  call(fill: Filler): RecordedCall;
}

/**
 * Returns a call's mask, or undefined if it holds no secret. `masksEveryRepeat` also masks repeats
 * of a short or doubtful secret, which may be coincidence.
 */
export function callMask(call: RecordedCall, masksEveryRepeat = false): CallMask | undefined {
  // These fields, except `raw`, hold only Toolmend's own words. Any field not named here is
  // searched.
  const { time, source, outcome, fate, cause, defect, raw, ...open } = call.record;
  const { repairs, problems, warnings, retryMessage, reason, result, errorLine, subject, ...rest } =
    open;
  const messages = {
    repairs: repairs.map(withPathAsName),
    problems,
    warnings,
    retryMessage,
    reason,
    result,
    errorLine,
    subject,
  };
  const search = searcherFor(call.schema);
  const texts = {
    raw: search(raw),
    rest: search(JSON.stringify(rest)),
    messages: search(JSON.stringify(messages)),
    schema: search(JSON.stringify(call.schema ?? null), schemaSecrets),
  };
  const secrets = [...new Set(Object.values(texts).flatMap(valuesOf))];
  if (secrets.length === 0) return undefined;

  const certain = new Set(
    Object.values(texts).flatMap(({ view, spans }) =>
      valuesOf({ view, spans: spans.filter(({ isDoubtful }) => !isDoubtful) }),
    ),
  );
  const findAll = repeatFinder(new Set(secrets));
  const findCertain =
    masksEveryRepeat || certain.size === secrets.length ? findAll : repeatFinder(certain);
  function hiding(
    { view, spans }: Searched,
    isMessage = false,
    findRepeats = findCertain,
  ): (fill: Filler) => string {
    const all = [...spans, ...findRepeats(view.text, isMessage)];
    return (fill) => overwrite(view, all, fill);
  }
  const [hideRaw, hideSchema] = [hiding(texts.raw, masksEveryRepeat), hiding(texts.schema)];
  const maskSchema = (fill: Filler): object | undefined =>
    call.schema && (JSON.parse(hideSchema(fill)) as object);

  function maskCall(fill: Filler): RecordedCall {
    const maskedRaw = hideRaw(fill);
    const requote = (message: string | undefined): string | undefined =>
      message &&
      [problems?.[0]?.offset ?? 0, 0].reduce(
        (it, at) => maskExcerpt(it, raw, maskedRaw, at),
        message,
      );
    const hideIn = <T>(part: T, findRepeats: RepeatFinder): T =>
      JSON.parse(hiding(search(JSON.stringify(part)), true, findRepeats)(fill)) as T;
    // Error messages quote values without their names, so doubtful words are masked in them too.
    const maskedMessages = {
      ...hideIn({ problems, warnings, retryMessage: requote(retryMessage), reason }, findAll),
      ...hideIn({ result: requote(result) }, fate === 'ran' && !cause ? findCertain : findAll),
      ...hideIn({ errorLine, subject }, findAll),
      repairs: hideIn(messages.repairs, findCertain),
    };
    const record = {
      ...call.record,
      ...(JSON.parse(hiding(texts.rest)(fill)) as typeof rest),
      ...maskedMessages,
      repairs: maskedMessages.repairs.map((it, at) => ({
        ...withoutName(it),
        kind: repairs[at]?.kind ?? it.kind,
      })),
      raw: maskedRaw,
      masked: true,
    } as CallRecord;
    // A line that was cut short may hold the start of a secret, which only the whole result shows
    // to be one.
    const isCut = errorLine?.endsWith('…') === true && record.result !== result;
    return {
      record: isCut ? { ...record, errorLine: record.errorLine?.replace(/\S*…$/, '…') } : record,
      schema: maskSchema(fill),
    };
  }
  return { secrets, raw: hideRaw, schema: maskSchema, call: maskCall };
}

/** Nests a repair's values under their path, so that the search for secrets can see their name. */
function withPathAsName(repair: Repair): Repair {
  const name = repair.action === 'rename' ? '' : repair.path.replace(/\[\d+\]/g, '');
  return mapValues(repair, (value) => ({ [name]: value }));
}

function withoutName(repair: Repair): Repair {
  return mapValues(repair, (named) => (isObject(named) ? Object.values(named)[0] : named));
}

function mapValues(repair: Repair, change: (value: unknown) => unknown): Repair {
  return {
    ...repair,
    ...(repair.before !== undefined && { before: change(repair.before) }),
    ...(repair.after !== undefined && { after: change(repair.after) }),
  };
}
