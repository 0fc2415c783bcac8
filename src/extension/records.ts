import { randomUUID } from 'node:crypto';
import type { Attempt } from '../guard/guard';
import {
  optionsField,
  rawFields,
  verdictFields,
  type Call,
  type CallRecord,
} from '../history/record';

type Facts = Pick<
  CallRecord,
  'request' | 'retry' | 'retryOf' | 'source' | 'model' | 'chat' | 'workspace' | 'watched' | 'gaveUp'
>;

/** The record of a call that has just been checked. */
export function recordOf(
  { sent, tool, options, verdict, forwarded }: Attempt['calls'][number],
  facts: Facts,
): Call {
  return {
    schema: tool.inputSchema,
    record: {
      id: randomUUID(),
      time: new Date().toISOString(),
      ...facts,
      callId: sent.id || undefined,
      tool: tool.name,
      sentName: sent.name === tool.name ? undefined : sent.name,
      ...rawFields(sent.args),
      options: optionsField(options),
      ...verdictFields(verdict),
      fate: forwarded ? 'forwarded' : 'withheld',
    },
  };
}

/**
 * The id of the withheld call that each of a retry's calls replaces: by name and in order. A call to
 * another tool stands for a refused one that is left over.
 */
export function replacedBy(
  names: readonly string[],
  withheld: readonly CallRecord[],
): (string | undefined)[] {
  const left = [...withheld];
  const take = (test: (record: CallRecord) => boolean): string | undefined => {
    const index = left.findIndex(test);
    return index < 0 ? undefined : left.splice(index, 1)[0]?.id;
  };
  const isRefused = (record: CallRecord): boolean => record.outcome === 'refused';
  return names
    .map((name) => {
      const isSame = (record: CallRecord): boolean => record.tool === name;
      // A model that resends only some calls of a tool resends the ones that it was told to fix.
      const isPartial = names.filter((it) => it === name).length < withheld.filter(isSame).length;
      return (isPartial && take((it) => isSame(it) && isRefused(it))) || take(isSame);
    })
    .map((id) => id ?? take(isRefused));
}
