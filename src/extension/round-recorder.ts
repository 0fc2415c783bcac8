import { randomUUID } from 'node:crypto';
import type { Attempt } from '../guard/guard';
import {
  optionsField,
  rawFields,
  verdictFields,
  type Call,
  type CallRecord,
} from '../history/record';

export type RoundFacts = Pick<
  CallRecord,
  'request' | 'source' | 'model' | 'chat' | 'workspace' | 'watched'
>;

/** Makes records of a round's attempts, and links each call to the withheld one that it replaces. */
export class RoundRecorder {
  private withheld: CallRecord[] = [];

  constructor(
    private readonly facts: RoundFacts,
    private readonly maxRetries: number,
  ) {}

  record({ retry, calls }: Attempt): Call[] {
    const replaced = this.match(calls.map(({ tool }) => tool.name));
    const recorded = calls.map(({ sent, tool, options, verdict, forwarded }, index): Call => ({
      schema: tool.inputSchema,
      record: {
        id: randomUUID(),
        time: new Date().toISOString(),
        ...this.facts,
        retry,
        retryOf: replaced[index]?.id,
        callId: sent.id || undefined,
        tool: tool.name,
        sentName: sent.name === tool.name ? undefined : sent.name,
        ...rawFields(sent.args),
        options: optionsField(options),
        ...verdictFields(verdict),
        fate: forwarded ? 'forwarded' : 'withheld',
        gaveUp: (!forwarded && !this.facts.watched && retry >= this.maxRetries) || undefined,
      },
    }));
    this.withheld = recorded.map(({ record }) => record);
    return recorded;
  }

  /** By name and in order. A call to another tool stands for a refused one that is left over. */
  private match(names: readonly string[]): (CallRecord | undefined)[] {
    const take = (test: (record: CallRecord) => boolean): CallRecord | undefined => {
      const index = this.withheld.findIndex(test);
      return index < 0 ? undefined : this.withheld.splice(index, 1)[0];
    };
    const isRefused = (record: CallRecord): boolean => record.outcome === 'refused';
    const count = (list: readonly string[], name: string): number =>
      list.filter((it) => it === name).length;
    const earlier = this.withheld.map(({ tool }) => tool);
    return names
      .map((name) => {
        // A model that resends only some calls of a tool resends the ones that it was told to fix.
        const isPartial = count(names, name) < count(earlier, name);
        return (
          (isPartial && take((it) => it.tool === name && isRefused(it))) ||
          take((it) => it.tool === name)
        );
      })
      .map((record) => record ?? take(isRefused));
  }
}
