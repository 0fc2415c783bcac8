import { generalPath } from '../engine/json-path';
import { sentFields, type SentField } from '../engine/schema/sent-fields';
import { inputOf, isReplayable, type CallRecord } from '../model/call';
import { kindOf } from '../model/reason';
import type { Finding } from '../tools/lint/finding';
import { findOutputFault } from '../tools/output-fault';
import { isObject, parseJson } from '../util/json';
import { formatCount, plural, shorten } from '../util/text';

const MIN_REJECTIONS = 3;
const MIN_REJECTED_SHARE = 0.1;
/** The length of about 10,000 tokens, at which Claude Code warns about a result. */
const LARGE_LENGTH = 40_000;

interface Uses {
  sent: number;
  rejected: number;
  example?: string;
}

/** What a server's answers to recorded calls say about one tool. */
export class ResultAdvice {
  private readonly fields = new Map<string, Uses>();
  /** How many results break the `outputSchema` at each place. */
  private readonly faults = new Map<string, number>();
  private readonly large = { count: 0, most: 0 };
  private results = 0;

  constructor(
    private readonly tool: string,
    private readonly inputSchema: object,
    private readonly outputSchema: unknown,
  ) {}

  add(record: CallRecord): void {
    const { fate, resultLength = 0 } = record;
    if (fate !== 'ran' && fate !== 'failed' && fate !== 'rejected') return;
    this.results++;
    if (isReplayable(record)) this.addFields(record);
    if (resultLength > LARGE_LENGTH)
      Object.assign(this.large, {
        count: this.large.count + 1,
        most: Math.max(this.large.most, resultLength),
      });
    const fault = fate === 'ran' ? this.outputFaultOf(record) : undefined;
    if (fault !== undefined) this.faults.set(fault, (this.faults.get(fault) ?? 0) + 1);
  }

  get findings(): Finding[] {
    const { results, large } = this;
    const some = (count: number): string => `${formatCount(count)} of ${plural(results, 'result')}`;
    const rejected = [...this.fields].filter(
      ([, it]) => it.rejected >= Math.max(MIN_REJECTIONS, it.sent * MIN_REJECTED_SHARE),
    );
    return [
      ...rejected.map(([path, it]) => ({
        rule: 'rejected-values',
        path,
        message: `The server turned down ${formatCount(it.rejected)} of ${plural(it.sent, 'call')} that sent \`${shorten(path, 100)}\`, with an error that names that field or its value, such as ${it.example}.`,
        fix: 'Say in the schema or the description which values it takes.',
      })),
      ...[...this.faults].map(([path, count]) => ({
        rule: 'output-schema',
        path,
        message:
          path === ''
            ? `${some(count)} had no structured content that fits the tool's outputSchema.`
            : `${some(count)} broke the tool's outputSchema at \`${shorten(path, 100)}\`.`,
        fix: 'Correct the result or the schema, since clients reject such a result.',
      })),
      ...(large.count === 0
        ? []
        : [
            {
              rule: 'large-result',
              path: '',
              message: `${some(large.count)} had over ${formatCount(LARGE_LENGTH)} characters, and the largest had ${formatCount(large.most)}.`,
              fix: 'Return less by default, and offer a filter or further pages.',
            },
          ]),
    ].map((it) => ({ tool: this.tool, ...it, severity: 'warning', rejectedBy: {} }));
  }

  private addFields(record: CallRecord): void {
    const input = inputOf(record);
    if (!isObject(input)) return;
    const isRejected = record.fate !== 'ran' && kindOf(record.cause ?? 'other') !== 'environment';
    const fitting = sentFields(this.inputSchema, input).filter(
      ({ value, shapes }) => !isObject(value) && shapes.some((it) => it.admits(value)),
    );
    for (const field of new Map(fitting.map((it) => [generalPath(it.path), it])).values()) {
      const uses = this.fields.get(generalPath(field.path)) ?? { sent: 0, rejected: 0 };
      this.fields.set(generalPath(field.path), uses);
      uses.sent++;
      if (!isRejected || !isNamedIn(record.result ?? '', field)) continue;
      uses.rejected++;
      uses.example = shorten(JSON.stringify(field.value), 60);
    }
  }

  /**
   * Finds a result's schema fault. Only the proxy sees the structured result, so for a log the text
   * is checked, which usually repeats it.
   */
  private outputFaultOf({ outputFault, source, result = '' }: CallRecord): string | undefined {
    const value = source === 'mcp' ? undefined : parseJson(result);
    return outputFault ?? (isObject(value) ? findOutputFault(this.outputSchema, value) : undefined);
  }
}

function isNamedIn(error: string, { key, value }: SentField): boolean {
  const wordsOf = (text: string): string =>
    ` ${text
      .toLowerCase()
      .replace(/[^\p{L}\d_]+/gu, ' ')
      .trim()} `;
  const said = wordsOf(error);
  const values = [value]
    .flat()
    .filter((it): it is string => typeof it === 'string' && it.length >= 3);
  return [key, ...values].some((it) => said.includes(wordsOf(it)));
}
