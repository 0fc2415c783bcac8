import { LRUCache } from 'lru-cache';
import { knownTime } from '../model/call';
import { isOpen, resultOf, type CallResult } from '../model/result';
import { asObject } from '../util/fields';
import { parseIfText, type JsonObject } from '../util/json';
import { resultNotKnown } from './results';

const MAX_TASKS = 500;

/** The outcome of a command that kept running after its call had returned. */
export interface TaskEnd {
  /** The task's id, and then any other by which it may be known. */
  readonly ids: readonly string[];
  readonly result: CallResult;
}

/** How an agent words its reports on background commands. */
export interface TaskWording {
  /** Returns the task's id if this result says that a command is still running. */
  startedBy(tool: string, text: string): string | undefined;
  /** Returns the task endings that one of the agent's own messages reports. */
  endsIn?(text: string): TaskEnd[];
  /** Returns the task's id if this call only polls a task. Its result then belongs to the task. */
  polledBy?(tool: string, input: () => JsonObject): string | undefined;
}

interface Made {
  readonly tool: string;
  readonly callId?: string | undefined;
  readonly input: unknown;
}

interface Late<Call> {
  readonly of: Call;
  readonly result: CallResult;
}

/** Attributes the outcome of a background command to the call that started it. */
export class BackgroundTasks<Call> {
  private readonly tasks = new LRUCache<string, { call: Call }>({
    maxSize: MAX_TASKS,
    sizeCalculation: () => 1,
  });

  constructor(private readonly wording: TaskWording | undefined) {}

  /**
   * Returns a replacement result if the call started or polled a task, and any tasks that ended.
   */
  read(
    call: Call,
    { tool, callId, input }: Made,
    result: CallResult,
  ): { own?: CallResult; late: Late<Call>[] } {
    const { fate, result: text = '', ended } = result;
    const polled = this.wording?.polledBy?.(tool, () => asObject(parseIfText(input)));
    const task = polled === undefined ? undefined : this.tasks.get(polled);
    const isAnswered = isOpen(fate)
      ? result.wasRun
      : fate === 'ran' || result.cause === 'command-failed';
    if (task && isAnswered) {
      const late = !isOpen(fate)
        ? [
            {
              of: task.call,
              result: { ...resultOf(fate, text, result.cause), exitCode: result.exitCode, ended },
            },
          ]
        : [];
      return { own: { ...resultOf('ran', text), exitCode: undefined, ended }, late };
    }
    const started =
      polled === undefined &&
      (fate === 'ran' || isOpen(fate)) &&
      this.wording?.startedBy(tool, text);
    if (!started) return { late: [] };
    const entry = { call };
    for (const id of [started, callId]) if (id) this.tasks.set(id, entry);
    return { own: { ...resultNotKnown(text), ended: undefined }, late: [] };
  }

  end(ends: readonly TaskEnd[], time: string): Late<Call>[] {
    return ends.flatMap(({ ids, result }) => {
      const task = ids.map((id) => this.tasks.get(id)).find(Boolean);
      return task ? [{ of: task.call, result: { ...result, ended: knownTime(time) } }] : [];
    });
  }
}

/** Reads the `<task-notification>` blocks that Claude Code and Qwen Code write. */
export function endsInNotifications(text: string): TaskEnd[] {
  return text
    .split('<task-notification>')
    .slice(1)
    .flatMap((block) => {
      const field = (name: string): string =>
        unescapeXml(new RegExp(`<${name}(?: [^>]*)?>([^<]*)`).exec(block)?.[1] ?? '');
      const [status, summary] = [field('status'), field('summary')];
      const code = field('exit-code') || /exit code (-?\d+)\)?$/.exec(summary)?.[1];
      const told = [summary, field('output-tail')].filter(Boolean).join('\n');
      // A task that was stopped has neither worked nor failed.
      if (status !== 'completed' && status !== 'failed') return [];
      const hasFailed = status === 'failed' || Number(code ?? 0) !== 0;
      const result = {
        ...resultOf(hasFailed ? 'failed' : 'ran', told, 'command-failed'),
        exitCode: Number(code) || undefined,
      };
      return [{ ids: [field('task-id'), field('tool-use-id')], result }];
    });
}

const ENTITIES: Record<string, string> = {
  '&lt;': '<',
  '&gt;': '>',
  '&quot;': '"',
  '&apos;': "'",
  '&amp;': '&',
};

function unescapeXml(text: string): string {
  return text.replace(/&\w{2,4};/g, (entity) => ENTITIES[entity] ?? entity);
}
