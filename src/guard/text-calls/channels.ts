import { eventsOf, type ReplyEvent } from '../../model/reply';
import { ANALYSIS } from './thoughts';

const STARTS = ['<|start|>', '<|channel|>'];
const BODY_START = '<|message|>';
/**
 * The tokens that end a message body. The start of the next message ends one that was left open.
 */
const BODY_ENDS = [...ANALYSIS.ends, '<|start|>'];
const BODY_END = new RegExp(BODY_ENDS.map((it) => it.replaceAll('|', '\\|')).join('|'));
const MAX_HEADER_LENGTH = 400;

/**
 * Splits a reply whose Harmony channels the server has not parsed: `analysis` is reasoning and
 * `final` is the answer. From the first message to a tool, the text is left to leaked-call
 * recovery.
 */
export async function* readChannels(events: AsyncIterable<ReplyEvent>): AsyncGenerator<ReplyEvent> {
  let stage = 'header' as 'header' | 'text' | 'reasoning' | 'other';
  let held = '';
  function* read(): Generator<ReplyEvent> {
    while (stage !== 'other') {
      if (stage === 'header') {
        const start = held.trimStart();
        const end = start.indexOf(BODY_START);
        const mayBeHeader = STARTS.some((it) => start.startsWith(it) || it.startsWith(start));
        if (start === '') yield* eventsOf('text', take(held.length));
        if (mayBeHeader && end < 0 && start.length < MAX_HEADER_LENGTH) return;
        const header = start.slice(0, Math.max(0, end));
        if (!mayBeHeader || end < 0 || header.includes('to=')) stage = 'other';
        else
          [stage, held] = [
            header.includes('analysis') ? 'reasoning' : 'text',
            start.slice(end + BODY_START.length),
          ];
        continue;
      }
      const close = BODY_END.exec(held);
      const tag = held.lastIndexOf('<');
      const mayClose = tag >= 0 && BODY_ENDS.some((it) => it.startsWith(held.slice(tag)));
      yield* eventsOf(stage, take(close?.index ?? (mayClose ? tag : held.length)));
      if (!close) return;
      if (ANALYSIS.ends.includes(close[0])) take(close[0].length);
      stage = 'header';
    }
    yield* eventsOf('text', take(held.length));
  }
  function take(length: number): string {
    const taken = held.slice(0, length);
    held = held.slice(length);
    return taken;
  }

  for await (const event of events) {
    if (event.type === 'text' && stage !== 'other') {
      held += event.text;
      yield* read();
      continue;
    }
    if (event.type === 'end') yield* eventsOf(stage === 'reasoning' ? stage : 'text', held);
    yield event;
  }
}
