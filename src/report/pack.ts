import type { Failure } from '../diagnose/problems';
import { subjectTextOf } from '../diagnose/recovery/recovery';
import { detailOf, type CallDetail } from '../inspect/detail';
import type { ChatData, InspectorData } from '../inspect/inspector/data';
import {
  packedId,
  type CallTexts,
  type Packed,
  type PackedCall,
  type Profile,
} from '../inspect/inspector/packed';
import { costsOf, projectNamer } from '../inspect/inspector/selection';
import { nextViewFor } from '../inspect/next';
import { retryChainOf } from '../inspect/retry-chains';
import type { RecordedCall } from '../model/call';
import { startersOf } from '../model/subagents';
import { summaryOf, type Summary } from '../model/summary';
import { maskText } from '../redact/mask-text';
import { maskSecrets } from '../redact/secrets';
import { addTo } from '../util/groups';
import { shorten } from '../util/text';

/** In characters. Past this, a failure has only its command and its error line. */
const MAX_DETAILS_LENGTH = 5_000_000;
const MAX_TEXT_LENGTH = 500;

type Writable<T> = { -readonly [key in keyof T]: T[key] };

/** Gives the calls with these ids, in any order, each under the id that it was asked for by. */
export type ReadCalls = (
  ids: readonly string[],
) => AsyncIterable<readonly [id: string, call: RecordedCall]>;

interface Place {
  readonly chat: ChatData;
  readonly id: string;
  readonly call: Summary;
  readonly failure: Failure | undefined;
  readonly texts: Writable<CallTexts>;
}

/** Packs the report's data, masked. Only failures and their fixes keep their text. */
export async function pack(
  data: Pick<InspectorData, 'chats' | 'now' | 'lessonsFor'>,
  readCalls: ReadCalls,
): Promise<Packed> {
  const [profiles, places, nameOf] = [
    new Map<string, number>(),
    new Map<string, Place>(),
    projectNamer(data),
  ];
  const projectOf = (project: string): string => (project === '' ? '' : maskText(nameOf(project)));
  const chats = data.chats.map((chat, number) => {
    const positions = new Map(chat.calls.map(({ id }, at) => [id, at]));
    const positionOf = ({ id }: Summary): number => positions.get(id) ?? 0;
    const failures = new Map(chat.failures.map((it) => [it.call, it]));
    const fixes = new Set(chat.failures.map(({ recovery }) => recovery?.by));
    const [texts, replies, subagents] = [
      {} as Record<number, CallTexts>,
      new Map<string, number>(),
      new Map<string, number>(),
    ];
    const subagentOf = new Map(Array.from(startersOf(chat.calls), ([id, call]) => [call, id]));
    const calls = chat.calls.map((call, at): PackedCall => {
      const [failure, earlier] = [failures.get(call), positions.get(call.retryOf ?? '')];
      const { recovery, problem } = failure ?? {};
      const own: Writable<CallTexts> = {
        problem,
        retryOf: earlier === undefined ? undefined : packedId(number, earlier),
        recovery: recovery && {
          by: positionOf(recovery.by),
          between: recovery.between.map(positionOf),
          hasFix: recovery.fix !== undefined,
        },
        ...(failure && {
          topic: call.topic,
          wasJustRead: call.wasJustRead,
          dollars: call.cost?.dollars,
        }),
      };
      if (failure || fixes.has(call))
        places.set(call.id, { chat, id: packedId(number, at), call, failure, texts: own });
      if (failure || fixes.has(call) || own.retryOf) texts[at] = own;
      const [subagent, started] = [call.subagent, subagentOf.get(call)].map(
        (id) => id && String(numberOf(subagents, id)),
      );
      const {
        milliseconds = null,
        inputTokens = null,
        cachedTokens = null,
        outputTokens = null,
      } = call.cost ?? {};
      const toolTime = costsOf(data).toolTimeOf(call) ?? null;
      const profile = numberOf(profiles, JSON.stringify({ ...profileOf(call), subagent, started }));
      return [
        profile,
        call.time,
        numberOf(replies, call.request),
        toolTime,
        milliseconds,
        inputTokens,
        cachedTokens,
        outputTokens,
      ];
    });
    const stops = chat.stops.map(({ type, id, time, message, status, code }) => ({
      type,
      id,
      time,
      message: maskText(message),
      status,
      code: code && maskText(code),
    }));
    // A chat without an id of its own goes by the path of its log.
    return {
      id:
        chat.id &&
        maskText(chat.id.split(/[\\/]/).at(-1) ?? '') + (/[\\/]/.test(chat.id) ? ` ${number}` : ''),
      project: projectOf(chat.project),
      stops,
      calls,
      texts,
    };
  });
  await addTexts(places, readCalls);

  const problems = new Map(
    data.chats.flatMap(({ project, failures }) =>
      failures.map(({ problem }) => [`${problem} ${project}`, { problem, project }] as const),
    ),
  );
  const lessons = [...problems.values()].flatMap(({ problem, project }) =>
    data.lessonsFor(problem, project),
  );
  return {
    created: data.now,
    profiles: Array.from(profiles.keys(), (it) => JSON.parse(maskText(it)) as Profile),
    chats,
    lessons: lessons.map(({ problem, project, lesson, notes }) => ({
      problem,
      project: projectOf(project),
      notes: notes.map(maskText),
      ...(lesson && {
        // Nothing else is copied, so that no path of the user's files gets into the report.
        lesson: {
          id: lesson.id,
          text: maskText(lesson.text),
          isWorthRemoving: lesson.isWorthRemoving,
          files: [],
          action: undefined,
          obstacle: undefined,
        },
      }),
    })),
  };
}

function numberOf(numbers: Map<string, number>, key: string): number {
  if (!numbers.has(key)) numbers.set(key, numbers.size);
  return numbers.get(key) ?? 0;
}

function profileOf({
  tool,
  model,
  agent,
  source,
  fate,
  cause,
  outcome,
  watched,
  hidden,
  retry,
  kinds,
  fields,
  warnings,
}: Summary): Profile {
  return {
    tool: shorten(tool, 200),
    model,
    agent,
    source,
    fate,
    cause,
    outcome,
    watched,
    hidden,
    retry,
    kinds,
    fields,
    warnings,
  };
}

async function addTexts(places: ReadonlyMap<string, Place>, readCalls: ReadCalls): Promise<void> {
  const details = new Map<Place, CallDetail>();
  const wanted = inOrderOfNeed([...places.values()], places);
  // No call's details are shorter than this, so further calls cannot fit.
  const candidates = new Set(wanted.slice(0, MAX_DETAILS_LENGTH / 1000));
  for await (const [id, { record, schema }] of readCalls([...places.keys()])) {
    const place = places.get(id);
    if (!place) continue;
    const { failure, call, texts } = place;
    // A fix's result, and the file's text beside an edit, are those of calls that worked.
    const told = {
      ...record,
      result: failure ? record.result : undefined,
      evidence: undefined,
      log: undefined,
      workspace: undefined,
    };
    const masked = maskSecrets({
      record: told,
      schema: call.outcome === 'refused' ? schema : undefined,
    });
    const text = subjectTextOf(summaryOf(masked.record, []));
    texts.text = text && shorten(text, MAX_TEXT_LENGTH);
    if (failure)
      [texts.errorLine, texts.subject] = [masked.record.errorLine, masked.record.subject];
    if (candidates.has(place))
      details.set(
        place,
        detailOf(
          { ...masked, record: { ...masked.record, id: place.id } },
          attemptsOf(place, places),
          [],
        ),
      );
  }
  let length = 0;
  for (const place of wanted) {
    const detail = details.get(place);
    const whole = detail && { ...detail, next: nextOf(place, places), isReadOnly: true };
    length += JSON.stringify(whole ?? '').length;
    if (length <= MAX_DETAILS_LENGTH) place.texts.detail = whole;
  }
}

/** Each problem's newest failure with its fix, then each one's second, and so on. */
function inOrderOfNeed(all: readonly Place[], places: ReadonlyMap<string, Place>): Place[] {
  const byProblem = new Map<string, Place[]>();
  for (const it of all.toSorted((a, b) => b.call.time - a.call.time))
    if (it.failure) addTo(byProblem, it.failure.problem, it);
  const ranked = [...byProblem.values()].flatMap((group) =>
    group.map((place, rank) => ({ place, rank })),
  );
  const ordered = ranked
    .sort((a, b) => a.rank - b.rank)
    .flatMap(({ place }) => [place, places.get(place.failure?.recovery?.by.id ?? '') ?? place]);
  return [...new Set(ordered)];
}

function attemptsOf({ call, chat }: Place, places: ReadonlyMap<string, Place>): Summary[] {
  if (call.retryOf === undefined && call.fate !== 'withheld') return [];
  const chain = retryChainOf(chat.calls, call.id, call.request);
  return chain.flatMap((it) =>
    places.has(it.id) ? { ...it, id: places.get(it.id)?.id ?? '' } : [],
  );
}

function nextOf({ failure, texts }: Place, places: ReadonlyMap<string, Place>): CallDetail['next'] {
  const { recovery } = failure ?? {};
  const by = recovery && places.get(recovery.by.id);
  if (!recovery || !by) return failure && nextViewFor(undefined);
  const fix = recovery.fix && { failed: texts.text ?? '', worked: by.texts.text ?? '' };
  return nextViewFor({ ...recovery, by: { ...recovery.by, id: by.id }, fix });
}
