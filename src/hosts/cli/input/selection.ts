import { type Command } from 'commander';
import { toolsCalled } from '../../../agents/tools-called';
import { isReal, knownTime } from '../../../model/call';
import type { ChatStop } from '../../../model/note';
import { UsageError } from '../usage-error';
import type { CallSet, FoundCall } from './call-set';
import { sinceOption } from './since';
import { isChosenCall, listNames, noMatch, shownName } from './tool-choice';

const NAMED = ['model', 'agent', 'chat'] as const;
type Named = Partial<Record<(typeof NAMED)[number], string | undefined>>;

export interface SelectionFlags extends Named {
  readonly tool?: string;
  readonly server?: string;
  readonly since?: number;
}

export interface Selection {
  /** Every call, with its index as its id, since files written by scripts may reuse ids. */
  readonly all: readonly FoundCall[];
  /** The recent calls of any tool and model, among which recoveries and the shares of a reply's cost are found. */
  readonly context: readonly FoundCall[];
  readonly calls: readonly FoundCall[];
  readonly stops: readonly ChatStop[];
  readonly leftOut: Record<
    'repeated' | 'demo' | 'earlier' | 'undated' | 'otherTools' | 'filtered',
    number
  >;
}

export function withSelectionFlags(command: Command): Command {
  return command
    .optionsGroup('Filter options:')
    .option('--tool <name>', 'only the calls of this tool')
    .option('--server <name>', 'only the calls of this MCP server')
    .option('--model <id>', 'only the calls of this model; part of its id is enough')
    .option('--agent <id>', 'only the calls of this agent, such as claude or codex')
    .option('--chat <id>', 'only the calls of this chat; part of its id is enough')
    .addOption(sinceOption())
    .optionsGroup('Options:');
}

/** Throws for a name that no call has, so that a misspelt one cannot pass for one without problems. */
export function select(found: CallSet, flags: SelectionFlags): Selection {
  const { since } = flags;
  const given = found.calls;
  const ids = new Map(given.map(({ id }, at) => [id, String(at)]));
  const all = given.map((call, at) =>
    Object.assign(call, { id: String(at), retryOf: call.retryOf && (ids.get(call.retryOf) ?? '') }),
  );
  const notDemo = all.filter(isReal);
  const real = notDemo.length > 0 ? notDemo : all;
  const dated = since === undefined ? real : real.filter(({ time }) => knownTime(time));
  const context = since === undefined ? real : dated.filter(({ time }) => time >= since);
  const tests = NAMED.map((key) => testFor(key, flags[key], [...real, ...found.stops]));
  const hasNames = (it: Named): boolean => tests.every((test) => test(it));
  const ofTools = context.filter(toolTestFor(flags, real));
  const calls = ofTools.filter(hasNames);
  const stops = (flags.tool ?? flags.server) === undefined ? found.stops : [];
  return {
    all,
    context,
    calls,
    stops: stops.filter((it) => hasNames(it) && Date.parse(it.time) >= (since ?? 0)),
    leftOut: {
      repeated: found.records - all.length,
      demo: all.length - real.length,
      undated: real.length - dated.length,
      earlier: dated.length - context.length,
      otherTools: context.length - ofTools.length,
      filtered: ofTools.length - calls.length,
    },
  };
}

function testFor(
  key: keyof Named,
  wanted: string | undefined,
  among: readonly Named[],
): (it: Named) => boolean {
  if (wanted === undefined) return () => true;
  const names = [...new Set(among.flatMap((it) => it[key] || []))];
  const meant = new Set<string | undefined>(
    names.includes(wanted)
      ? [wanted]
      : names.filter((it) => it.toLowerCase().includes(wanted.toLowerCase())),
  );
  if (meant.size > 0) return (it) => meant.has(it[key]);
  const known =
    names.length > 0 ? `The calls are of ${listNames(names)}.` : `No call names its ${key}.`;
  throw new UsageError(`No call matched the ${key} ${wanted}. ${known}`);
}

function toolTestFor(
  { tool, server }: SelectionFlags,
  calls: readonly FoundCall[],
): (call: FoundCall) => boolean {
  if ((tool ?? server) === undefined) return () => true;
  const only = [{ name: tool, inputSchema: undefined }];
  const test = (call: FoundCall): boolean =>
    isChosenCall(call, { tool, server }) ||
    (server === undefined && toolsCalled(call.tool, only).length > 0);
  if (calls.some(test)) return test;
  throw noMatch({ tools: [tool], server }, new Set(calls.map(shownName)));
}
