import type { Failure } from '../../diagnose/problems';
import type { Fix } from '../../diagnose/recovery/recovery';
import { reasonOf } from '../../model/reason';
import type { Summary } from '../../model/summary';
import type { CallDetail } from '../detail';
import type { LessonView } from '../lesson-view';
import type { ChatData, InspectorData } from './data';

/** The fields that many calls share, which a report therefore stores once. */
export type Profile = Pick<
  Summary,
  | 'tool'
  | 'model'
  | 'agent'
  | 'source'
  | 'fate'
  | 'cause'
  | 'outcome'
  | 'watched'
  | 'hidden'
  | 'subagent'
  | 'started'
  | 'retry'
  | 'kinds'
  | 'fields'
  | 'warnings'
>;

/** A call packed as numbers. `null` means unknown. */
export type PackedCall = readonly [
  profile: number,
  time: number,
  reply: number,
  toolTime: number | null,
  modelTime: number | null,
  inputTokens: number | null,
  cachedTokens: number | null,
  outputTokens: number | null,
];

/** The texts of a call, which are stored only for failures, their fixes and retries. */
export interface CallTexts extends Pick<Summary, 'errorLine' | 'subject' | 'topic' | 'retryOf'> {
  readonly wasJustRead?: true | undefined;
  readonly dollars?: number | undefined;
  readonly text?: string | undefined;
  readonly problem?: string | undefined;
  /** The recovery, with calls given by their index in the chat. */
  readonly recovery?:
    | { readonly by: number; readonly between: readonly number[]; readonly hasFix: boolean }
    | undefined;
  readonly detail?: CallDetail | undefined;
}

export interface PackedChat extends Pick<ChatData, 'id' | 'project' | 'stops'> {
  readonly calls: readonly PackedCall[];
  /** The calls' texts, by the call's index in the chat. */
  readonly texts: Readonly<Record<number, CallTexts>>;
}

/** What a report's file holds. */
export interface Packed {
  readonly created: number;
  readonly profiles: readonly Profile[];
  readonly chats: readonly PackedChat[];
  readonly lessons: readonly LessonView[];
}

/** Builds a call's id in a report, which does not keep the history's ids. */
export const packedId = (chat: number, call: number): string => `${chat}.${call}`;

export function unpack({ created, profiles, chats, lessons }: Packed): InspectorData {
  const texts = new Map<string, CallTexts>();
  const unpacked = chats.map((chat, number): ChatData => {
    const calls = chat.calls.map((packed, at) => {
      const [id, own] = [packedId(number, at), chat.texts[at]];
      if (own) texts.set(id, own);
      return callOf(id, `${number}`, chat.id, packed, profiles, own);
    });
    const failures = Object.entries(chat.texts).flatMap(
      ([at, own]) => failureOf(calls[Number(at)], own, calls, chat) ?? [],
    );
    return {
      id: chat.id,
      project: chat.project,
      stops: chat.stops,
      topic: undefined,
      calls,
      failures,
    };
  });
  const textOf = ({ id }: Summary): string | undefined => texts.get(id)?.text;
  return {
    chats: unpacked,
    now: created,
    textOf,
    search: (calls, text) =>
      Promise.resolve(
        calls.filter((it) =>
          [textOf(it), it.errorLine, it.tool, it.model]
            .join('\n')
            .toLowerCase()
            .includes(text.toLowerCase()),
        ),
      ),
    detailOf: (id) => Promise.resolve(texts.get(id)?.detail),
    lessonsFor: (problem, project) =>
      lessons.filter((it) => it.problem === problem && it.project === project),
  };
}

function callOf(
  id: string,
  place: string,
  chat: string,
  packed: PackedCall,
  profiles: readonly Profile[],
  texts: CallTexts = {},
): Summary {
  const [
    profile = 0,
    time,
    reply,
    duration,
    milliseconds,
    inputTokens,
    cachedTokens,
    outputTokens,
  ] = packed.map((it) => it ?? undefined);
  const { errorLine, subject, topic, retryOf, wasJustRead, dollars } = texts;
  const cost = { milliseconds, inputTokens, cachedTokens, outputTokens, dollars };
  return {
    ...profiles[profile],
    id,
    chat,
    time,
    request: `${place} ${reply}`,
    duration,
    cost,
    errorLine,
    subject,
    topic,
    retryOf,
    wasJustRead,
  } as Summary;
}

function failureOf(
  call: Summary | undefined,
  { problem, recovery, text }: CallTexts,
  calls: readonly Summary[],
  chat: PackedChat,
): Failure | undefined {
  const reason = call && reasonOf(call);
  if (!call || !reason || problem === undefined) return undefined;
  const by = recovery && calls[recovery.by];
  const fix: Fix | undefined = recovery?.hasFix
    ? { failed: text ?? '', worked: chat.texts[recovery.by]?.text ?? '' }
    : undefined;
  return {
    call,
    reason,
    problem,
    recovery: by && { by, between: recovery.between.flatMap((at) => calls[at] ?? []), fix },
  };
}
