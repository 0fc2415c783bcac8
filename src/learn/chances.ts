import type { CallProblem } from '../diagnose/problems';
import { culpritsOf } from '../diagnose/recovery/culprits';
import { areAlternatives, replacementFor } from '../diagnose/recovery/same-command';
import { commandOf, type Summary } from '../model/summary';
import type { Chat } from './project';

/** Matches a word in a program's or script's position. Parsing every command would be too slow. */
const HEAD =
  /(?<=(?:^|[|;&(\n']|\b(?:npx|bunx|npm|pnpm|yarn|bun|make|run|exec|sudo|-m) )[ \t]{0,8}(?:[\w./-]{0,80}\/)?)[A-Za-z][\w.:+-]*/g;
/** How many of a problem's calls are sampled to learn what it is about. */
const MAX_SAMPLES = 20;
/** The reasons that any command can have. */
const OF_ANY_COMMAND = /^(?:shell-syntax|path-|is-directory|already-exists|too-large)/;

/** A chat in which a problem could have occurred. */
export interface Chance {
  readonly chat: Chat;
  /** How often the chat had the problem. */
  readonly failures: number;
}

const known = new WeakMap<Chat, { tools: Set<string>; heads: Set<string> }>();

function usesOf(chat: Chat): { tools: Set<string>; heads: Set<string> } {
  const uses = known.get(chat) ?? {
    tools: new Set(chat.map(({ tool }) => tool)),
    heads: new Set(chat.flatMap((call) => commandOf(call)?.match(HEAD) ?? [])),
  };
  known.set(chat, uses);
  return uses;
}

/** The chats that did the kind of work in which a problem occurs, oldest first. */
export function chancesOf(problem: CallProblem, chats: readonly Chat[]): Chance[] {
  const failed = new Set<Summary>(problem.failures.map(({ call }) => call));
  const hadChance = chanceTest(problem);
  return chats
    .map((chat) => ({ chat, failures: chat.filter((it) => failed.has(it)).length }))
    .filter(({ chat, failures }) => failures > 0 || hadChance(chat));
}

function chanceTest({ failures, reason, latest }: CallProblem): (chat: Chat) => boolean {
  // Every chat counts, since nothing shows whether it wanted a tool that it did not call.
  if (reason === 'unknown-tool') return () => true;
  const tools = [...new Set(failures.map(({ call }) => call.tool))];
  if (commandOf(latest) === undefined || OF_ANY_COMMAND.test(reason))
    return (chat) => tools.some((it) => usesOf(chat).tools.has(it));
  const steps = failures.slice(-MAX_SAMPLES).flatMap(({ call, recovery }) =>
    culpritsOf(call)
      .slice(0, 1)
      .map((failed) => ({ failed, worked: recovery && replacementFor(failed, call, recovery.by) })),
  );
  const scripts = steps.flatMap(({ worked }) => worked?.words.join(' ').match(HEAD)?.at(-1) ?? []);
  if (reason === 'script-missing' && scripts.length > 0)
    return (chat) => [latest.subject ?? '', ...scripts].some((it) => usesOf(chat).heads.has(it));
  const programs = [...new Set(steps.map(({ failed }) => failed.program))];
  const verdicts = new Map<string, boolean>();
  const isMeant = (head: string): boolean => {
    const verdict =
      verdicts.get(head) ??
      programs.some((it) =>
        reason === 'program-missing' ? areAlternatives(it, head) : it === head,
      );
    verdicts.set(head, verdict);
    return verdict;
  };
  return (chat) => [...usesOf(chat).heads].some(isMeant);
}
