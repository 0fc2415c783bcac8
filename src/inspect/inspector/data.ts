import type { Failure } from '../../diagnose/problems';
import type { ChatStop } from '../../model/note';
import type { Summary } from '../../model/summary';
import type { CallDetail } from '../detail';
import type { Filter } from '../filter';
import type { LessonView } from '../lesson-view';

// The inspector's pages are worked out from this, in the editor and in a report's browser alike. So
// nothing in this folder may need Node, apart from `chat-data.ts`.

export const PAGES = ['problems', 'chats', 'trends', 'calls'] as const;
export const CHAT_ORDERS = [
  'date',
  'project',
  'agent',
  'model',
  'calls',
  'failed',
  'lost',
] as const;

/** All that a user has chosen. It is kept over a reload, so it has no text of a call. */
export interface InspectorState {
  readonly page: (typeof PAGES)[number];
  readonly filter: Filter;
  readonly problem?: string | undefined;
  /** The chat whose timeline is open. */
  readonly chat?: string | undefined;
  /** The call that is open at full width. */
  readonly call?: string | undefined;
  /** The selected row of a list of calls or chats. */
  readonly row?: string | undefined;
  readonly order?: (typeof CHAT_ORDERS)[number] | undefined;
  readonly isDemo?: boolean | undefined;
}

export const FIRST_STATE: InspectorState = { page: 'problems', filter: {} };

export interface ChatData {
  /** Empty for the calls whose chat is not known. */
  readonly id: string;
  readonly project: string;
  /** A few words on what it worked on, where the calls show that. */
  readonly topic: string | undefined;
  /** Oldest first. */
  readonly calls: readonly Summary[];
  readonly failures: readonly Failure[];
  readonly stops: readonly ChatStop[];
}

export interface InspectorData {
  readonly chats: readonly ChatData[];
  /** What "the last week" is counted from. */
  readonly now: number;
  /** A call's command, path or query. */
  textOf(this: void, call: Summary): string | undefined;
  search(calls: readonly Summary[], text: string): Promise<readonly Summary[]>;
  detailOf(id: string): Promise<CallDetail | undefined>;
  lessonsFor(problem: string, project: string): readonly LessonView[];
}
