import { randomUUID } from 'node:crypto';
import { RoundError } from '../../../guard/round-error';
import type { Message } from '../../../model/conversation';
import { asObject } from '../../../util/fields';
import type { Rounds } from '../checking';
import { DEMO_TOOLS } from './demo-tools';
import { DEMO_MODEL, SCRIPT, scriptedModel } from './scripted-model';

/** A small agent loop: the scripted model's calls go through the same guard as a real model's. */
export async function runDemo(rounds: Rounds): Promise<void> {
  const chat = randomUUID();
  const messages: Message[] = [];
  const ignore = (): void => {};
  for (const replies of SCRIPT) {
    const ask = scriptedModel(replies);
    try {
      const { calls } = await rounds.run({
        source: 'demo',
        model: DEMO_MODEL,
        chat,
        messages,
        tools: DEMO_TOOLS,
        ask: (followUp) => ask(followUp, false),
        onText: ignore,
        onReasoning: ignore,
      });
      messages.push({ role: 'assistant', text: '', calls });
      for (const { id, name, input } of calls) {
        const text = DEMO_TOOLS.find((tool) => tool.name === name)?.run(asObject(input)) ?? '';
        messages.push({ role: 'tool', callId: id, content: [{ type: 'text', text }] });
      }
    } catch (error) {
      // In observe mode or without retries a round can end like this, and the panel shows why.
      if (!(error instanceof RoundError)) throw error;
    }
  }
}
