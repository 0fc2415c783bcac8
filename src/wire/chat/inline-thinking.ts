import { eventsOf, type ReplyEvent } from '../../model/reply';

const [OPEN, CLOSE] = ['<think>', '</think>'];

/**
 * Separates a leading `<think>…</think>`, which servers without a reasoning parser leave in text.
 */
export class InlineThinking {
  thought = '';
  private stage: 'start' | 'thinking' | 'text' = 'start';
  private held = '';
  private hasBegun = false;

  read(chunk: string): ReplyEvent[] {
    // Blank text decides nothing, and need not be looked at again for each chunk.
    if (this.stage === 'start' && !this.hasBegun && chunk.trim() === '')
      return this.hold(this.held + chunk, []);
    this.hasBegun = true;
    let text = this.held + chunk;
    this.held = '';
    if (this.stage === 'start') {
      const start = text.trimStart();
      if (start.length < OPEN.length && OPEN.startsWith(start)) return this.hold(text, []);
      this.stage = start.startsWith(OPEN) ? 'thinking' : 'text';
      if (this.stage === 'thinking') text = start.slice(OPEN.length);
    }
    if (this.stage === 'text') return eventsOf('text', text);

    const close = text.indexOf(CLOSE);
    const tag = text.lastIndexOf('<');
    const end =
      close >= 0 ? close : tag >= 0 && CLOSE.startsWith(text.slice(tag)) ? tag : text.length;
    this.thought += text.slice(0, end);
    const events = eventsOf('reasoning', text.slice(0, end));
    if (close < 0) return this.hold(text.slice(end), events);
    this.stage = 'text';
    return [...events, ...eventsOf('text', text.slice(close + CLOSE.length))];
  }

  finish(): ReplyEvent[] {
    return eventsOf(this.stage === 'thinking' ? 'reasoning' : 'text', this.held);
  }

  private hold(text: string, events: ReplyEvent[]): ReplyEvent[] {
    this.held = text;
    return events;
  }
}
