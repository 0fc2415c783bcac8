import { readChatResult } from '../../agents/copilot-chat/results';
import { agentOffering } from '../../agents/identify';
import type { RoundResult } from '../../guard/round';
import { SchemaCatalogue } from '../../logs/schema-catalogue';
import type { Message } from '../../model/conversation';
import type { ReplyEvent } from '../../model/reply';
import { Session, type Host, type RoundChannel, type RoundRequest } from '../../session/session';
import { SilenceTimer } from '../../upstream/silence';
import type { ActivityItem, RoundStatus } from './activity-item';
import { lentSchema } from './registered-tools';
import { currentSettings } from './settings';

interface Request extends Omit<RoundRequest & RoundChannel, 'onActivity' | 'ask'> {
  /**
   * Asks the model. `onOutput` reports output that is not a `ReplyEvent` but still ends a silence.
   */
  ask(followUp: readonly Message[], onOutput: () => void): AsyncIterable<ReplyEvent>;
}

/** Runs the session's rounds, and shows in the status bar what each is doing. */
export interface Rounds {
  run(request: Request): Promise<RoundResult>;
}

export interface Checking {
  readonly session: Session;
  readonly schemas: SchemaCatalogue;
  readonly rounds: Rounds;
}

export function startChecking(host: Omit<Host, 'agentFor'>, item: ActivityItem): Checking {
  const session = new Session({
    ...host,
    agentFor: (tools) => agentOffering(tools) ?? { readResult: readChatResult },
  });
  const schemas = new SchemaCatalogue(lentSchema);

  async function run(request: Request): Promise<RoundResult> {
    // The demo borrows a real tool's name, but not its schema.
    if (request.source !== 'demo') schemas.noteOffered(request.tools);
    const { maxRetries } = currentSettings();
    let status: RoundStatus = { model: request.model, maxRetries, silentSeconds: 0 };
    const update = (change: Partial<RoundStatus>): void => {
      status = { ...status, ...change };
      item.show(request, status);
    };
    const silence = new SilenceTimer((silentSeconds) => update({ silentSeconds }));
    try {
      return await session.runRound({
        ...request,
        ask: (followUp) => silence.watch(request.ask(followUp, silence.reset)),
        onActivity: (activity) => update({ activity }),
      });
    } finally {
      silence.stop();
      item.clear(request);
    }
  }

  return { session, schemas, rounds: { run } };
}
