import { LRUCache } from 'lru-cache';
import { withoutSuffix } from '../agents/copilot-chat/call-ids';
import { isObject, type JsonObject } from '../util/json';

/** Logs keep a call no deeper than this in its entry, as in `message.parts[].functionCall`. */
const MAX_DEPTH = 4;
/** How many call ids are remembered, which is far more than a reader keeps waiting for results. */
const MAX_PENDING = 4000;
const ID_LINE = /^"(?:id|toolCallId|call_id|callID|tool_call_id)": ?"([^"\\]+)"/;

/**
 * Remembers the line on which each call's id first appeared, since a reader returns a call only
 * after its result.
 */
export class CallLines {
  // This uses `maxSize`, because with `max` the cache resets every slot each time it becomes empty.
  private readonly inEntries = new LRUCache<string, number>({
    maxSize: MAX_PENDING,
    sizeCalculation: () => 1,
  });
  private readonly inDocument = new Map<string, number>();

  /**
   * Notes the calls in an entry. In every agent's log, a call is an object with a name and an id.
   */
  note(value: object, line: number, depth = 0): void {
    if (isObject(value) && typeof value.name === 'string') {
      const id = value.call_id ?? value.toolCallId ?? value.id;
      if (typeof id === 'string') return this.add(id, line);
    }
    if (depth === MAX_DEPTH) return;
    for (const key in value) {
      const child = (value as JsonObject)[key];
      if (typeof child === 'object' && child !== null) this.note(child, line, depth + 1);
    }
  }

  /** Notes the ids in an indented document, which is one entry but has each id on its own line. */
  noteDocument(texts: readonly string[], firstLine: number): void {
    this.inDocument.clear();
    for (const [index, text] of texts.entries()) {
      const id = withoutSuffix(ID_LINE.exec(text)?.[1]);
      if (id && !this.inDocument.has(id)) this.inDocument.set(id, firstLine + index);
    }
  }

  /** Returns an id's line and forgets it, since some servers give a later call the same id. */
  take(id = ''): number | undefined {
    const line = this.inDocument.get(id) ?? this.inEntries.peek(id);
    this.inDocument.delete(id);
    this.inEntries.delete(id);
    return line;
  }

  private add(id: string, line: number): void {
    if (id && !this.inEntries.has(id)) this.inEntries.set(id, line);
  }
}
