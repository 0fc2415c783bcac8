import type { Failure } from '../../diagnose/problems';
import type { ChatStop } from '../../model/note';
import type { Summary } from '../../model/summary';
import type { CallDetail } from '../detail';
import type { Filter } from '../filter';
import type { LessonView } from '../lesson-view';

// The inspector's pages are computed from this data, both in the editor and in a report's browser.
// So nothing in this folder may depend on Node, except `chat-data.ts`.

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

/** Everything that the user has selected. It is saved across reloads, so it holds no call text. */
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
  /** The chat's id, which is empty for the calls whose chat is not known. */
  readonly id: string;
  readonly project: string;
  /** A few words on what the chat worked on, if its calls show that. */
  readonly topic: string | undefined;
  /** The chat's calls, oldest first. */
  readonly calls: readonly Summary[];
  readonly failures: readonly Failure[];
  readonly stops: readonly ChatStop[];
}

export interface InspectorData {
  readonly chats: readonly ChatData[];
  /** The current time, from which ranges such as "the last week" are counted. */
  readonly now: number;
  /** A call's command, path or query. */
  textOf(this: void, call: Summary): string | undefined;
  search(calls: readonly Summary[], text: string): Promise<readonly Summary[]>;
  detailOf(id: string): Promise<CallDetail | undefined>;
  lessonsFor(problem: string, project: string): readonly LessonView[];
}
