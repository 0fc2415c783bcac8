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
class SessionRounds {
  constructor(
    private readonly session: Session,
    private readonly schemas: SchemaCatalogue,
    private readonly activity: ActivityItem,
  ) {}

  async run(request: Request): Promise<RoundResult> {
    // The demo borrows a real tool's name, but not its schema.
    if (request.source !== 'demo') this.schemas.noteOffered(request.tools);
    const { maxRetries } = currentSettings();
    let status: RoundStatus = { model: request.model, maxRetries, silentSeconds: 0 };
    const update = (change: Partial<RoundStatus>): void => {
      status = { ...status, ...change };
      this.activity.show(request, status);
    };
    const silence = new SilenceTimer((silentSeconds) => update({ silentSeconds }));
    try {
      return await this.session.runRound({
        ...request,
        ask: (followUp) => silence.watch(request.ask(followUp, silence.reset)),
        onActivity: (activity) => update({ activity }),
      });
    } finally {
      silence.stop();
      this.activity.clear(request);
    }
  }
}

export type Rounds = Pick<SessionRounds, 'run'>;

export interface Checking {
  readonly session: Session;
  readonly schemas: SchemaCatalogue;
  readonly rounds: Rounds;
}

export function startChecking(host: Omit<Host, 'agentFor'>, activity: ActivityItem): Checking {
  const session = new Session({
    ...host,
    agentFor: (tools) => agentOffering(tools) ?? { readResult: readChatResult },
  });
  const schemas = new SchemaCatalogue(lentSchema);
  return { session, schemas, rounds: new SessionRounds(session, schemas, activity) };
}
