import { basename, dirname, join } from 'node:path';
import type { ReplyCost } from '../../model/result';
import { asNumber, asObject, asObjects, asText } from '../../util/fields';
import { parseJson, type JsonObject } from '../../util/json';
import { partitionPoint } from '../../util/sorted';
import { costOf, sumOf } from '../log-fields';
import { readCompanion } from '../log-folders';
import { historyItemIn, TASK_FILE } from './layout';

const TASK_ID = /^(?:\d{13}|[\da-f-]{36})$/;

interface ReplyFacts {
  /** The reply's time, in milliseconds since 1970. */
  readonly time: number | undefined;
  readonly model: string;
  readonly cost: ReplyCost | undefined;
}

/** What the other files in a task's folder say of its replies. */
export class TaskFacts {
  /** The task's id. In Cline, it is the time at which the task began. */
  readonly id: string | undefined;
  /** For a sub-task, the id of the task that the user began. */
  readonly root: string | undefined;
  private readonly requests: JsonObject[] = [];
  private readonly byPlace = new Map<number, JsonObject>();
  private readonly models: JsonObject[] = [];

  constructor(file = '') {
    const folder = dirname(file);
    if (!TASK_FILE.test(basename(file)) || !TASK_ID.test(basename(folder))) return;
    const read = (name: string): unknown => parseJson(readCompanion(folder, name));
    this.id = basename(folder);
    this.root = ancestorsOf(folder).at(-1);
    this.requests = asObjects(read('ui_messages.json')).filter(
      (it) => it.say === 'api_req_started',
    );
    this.models = asObjects(asObject(read('task_metadata.json')).model_usage);
    // A request is logged before its prompt is added, so its reply is two messages later.
    for (const it of this.requests) this.byPlace.set(Number(it.conversationHistoryIndex) + 2, it);
  }

  /** @param place The reply's index among the task's messages. */
  of(reply: JsonObject, place: number): ReplyFacts {
    const own = asNumber(reply.ts);
    const request = own ? lastBefore(this.requests, own) : this.byPlace.get(place);
    const time = own ?? (Number(request?.ts ?? this.id) || undefined);
    const usage = asObject(parseJson(asText(request?.text)));
    // Roo Code, whose requests have no history index, already counts the cache in `tokensIn`.
    const cache = request && 'conversationHistoryIndex' in request ? usage : {};
    return {
      time,
      model:
        asText(asObject(reply.modelInfo).modelId) ||
        asText((lastBefore(this.models, time ?? 0) ?? this.models[0])?.model_id),
      cost: costOf({
        inputTokens: sumOf(usage.tokensIn, cache.cacheReads, cache.cacheWrites),
        cachedTokens: usage.cacheReads,
        outputTokens: usage.tokensOut,
        dollars: usage.cost,
      }),
    };
  }
}

/** Lists a task's parents, nearest first. Roo Code's own `rootTaskId` is optional. */
function ancestorsOf(folder: string, found: readonly string[] = []): readonly string[] {
  const parent = asText(historyItemIn(folder).parentTaskId);
  if (!TASK_ID.test(parent) || found.includes(parent)) return found;
  return ancestorsOf(join(dirname(folder), parent), [...found, parent]);
}

function lastBefore(notes: readonly JsonObject[], time: number): JsonObject | undefined {
  return notes[partitionPoint(notes, ({ ts }) => Number(ts) <= time) - 1];
}
