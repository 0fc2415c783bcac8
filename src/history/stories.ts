import type { CallRecord } from './record';

type Linked = Pick<CallRecord, 'id' | 'retryOf'>;

/** Groups calls, given oldest first, so that each stands with the retries that replaced it. */
export function storiesOf<T extends Linked>(calls: readonly T[]): T[][] {
  const stories: T[][] = [];
  const storyOf = new Map<string, T[]>();
  for (const call of calls) {
    let story = call.retryOf === undefined ? undefined : storyOf.get(call.retryOf);
    if (!story) stories.push((story = []));
    story.push(call);
    storyOf.set(call.id, story);
  }
  return stories;
}
