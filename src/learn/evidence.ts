import { addIfNew, mostCommon } from '../util/groups';
import type { Chance } from './chances';
import type { Chat } from './project';
import { chanceOfGap, rateOf, type Rate, type Trials } from './rates';

/** The significance level. It is strict, since a user rechecks the evidence as chats come in. */
const LEVEL = 0.01;
/**
 * The thresholds for "no change": this many chats, at no less than this share of the earlier rate.
 */
const UNCHANGED = { chats: 10, affected: 3, share: 0.75 };

/** A problem's rate before and after some change. It says nothing about why the rate moved. */
export interface Evidence {
  readonly before: Rate;
  readonly since: Rate;
  readonly verdict: 'too-early' | 'fell' | 'rose' | 'unchanged';
}

/** A problem that became more common when the model or the agent changed. */
export interface Rise extends Evidence {
  readonly change: 'model' | 'agent-version';
  /** The model, or the agent with its version. */
  readonly name: string;
}

const hadProblem = (chances: readonly Chance[]): Trials =>
  chances.map(({ failures }) => failures > 0);

export function evidenceOf(before: Trials, since: Trials): Evidence {
  const rates = { before: rateOf(before), since: rateOf(since) };
  // The last failure is left out. Users act just after one, which would make any rate seem to fall.
  const fair = before.toSpliced(before.lastIndexOf(true), Number(before.includes(true)));
  if (chanceOfGap(fair, since) < LEVEL) return { ...rates, verdict: 'fell' };
  if (chanceOfGap(since, before) < LEVEL) return { ...rates, verdict: 'rose' };
  const { chats, affected } = rates.since;
  const isUnchanged =
    chats >= UNCHANGED.chats &&
    affected >= UNCHANGED.affected &&
    affected / chats >= (UNCHANGED.share * rates.before.affected) / before.length;
  return { ...rates, verdict: isUnchanged ? 'unchanged' : 'too-early' };
}

/**
 * Compares chats started before and after a lesson, since agents read instructions at the start.
 */
export function lessonEvidence(chances: readonly Chance[], applied: number): Evidence {
  const isSince = ({ chat }: Chance): boolean => chat[0].time >= applied;
  return evidenceOf(
    hadProblem(chances.filter((it) => !isSince(it))),
    hadProblem(chances.filter(isSince)),
  );
}

/**
 * Measures repeated failures, since a hint comes after the first and can only prevent later ones.
 */
export function hintEvidence(
  chances: readonly Chance[],
  hinted: ReadonlySet<string | undefined>,
): Evidence {
  const affected = chances.filter(({ failures }) => failures > 0);
  const isHinted = ({ chat }: Chance): boolean => hinted.has(chat[0].chat);
  const first = affected.findIndex(isHinted);
  const repeated = (list: readonly Chance[]): Trials => list.map(({ failures }) => failures > 1);
  return evidenceOf(
    repeated(first < 0 ? affected : affected.slice(0, first)),
    repeated(affected.filter(isHinted)),
  );
}

interface Change extends Pick<Rise, 'change' | 'name'> {
  readonly before: Trials;
  readonly since: Trials;
}

const modelOf = (chat: Chat): string =>
  mostCommon(chat, ({ model }) => model)[0]?.first.model ?? '';

/** Each time that a model, or a version of an agent, was used for the first time. */
function changesIn(chances: readonly Chance[]): Change[] {
  const all = chances.map((it) => ({
    ...it,
    model: modelOf(it.chat),
    agent: it.chat[0].agent,
    version: it.chat[0].agentVersion,
  }));
  const [models, versions] = [new Set<string>(), new Set<string>()];
  return all.flatMap(({ model, agent, version }, at): Change[] => {
    const changes: Change[] = [];
    if (model && addIfNew(models, model))
      changes.push({
        change: 'model',
        name: model,
        before: hadProblem(all.slice(0, at)),
        since: hadProblem(all.filter((it) => it.model === model)),
      });
    const ofAgent = (list: typeof all): Trials =>
      hadProblem(list.filter((it) => it.agent === agent));
    if (version && addIfNew(versions, `${agent} ${version}`))
      changes.push({
        change: 'agent-version',
        name: `${agent} ${version}`,
        before: ofAgent(all.slice(0, at)),
        since: ofAgent(all.slice(at)),
      });
    return changes.filter(({ before }) => before.length > 0);
  });
}

/**
 * Finds, for each problem, the change after which it rose most clearly. The threshold gets stricter
 * with the number of changes tested.
 */
export function risesIn(problems: readonly (readonly Chance[])[]): (Rise | undefined)[] {
  const changes = problems.map(changesIn);
  const level = LEVEL / changes.flat().length;
  return changes.map((own) => {
    const [best] = own
      .map((it) => ({ ...it, chance: chanceOfGap(it.since, it.before) }))
      .sort((a, b) => a.chance - b.chance);
    if (!best || best.chance >= level) return undefined;
    return {
      change: best.change,
      name: best.name,
      before: rateOf(best.before),
      since: rateOf(best.since),
      verdict: 'rose',
    };
  });
}
