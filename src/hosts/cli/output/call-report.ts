import { diagnose } from '../../../diagnose/diagnose';
import { rowTextOf } from '../../../inspect/row-text';
import { isProblem, isSuspect } from '../../../inspect/status';
import type { CallSink, RecordedCall } from '../../../model/call';
import { withResult } from '../../../model/fold';
import { isLikely, isOpen, type CallResult } from '../../../model/result';
import { summaryOf } from '../../../model/summary';
import { maskSecrets } from '../../../redact/secrets';
import { plural } from '../../../util/text';
import { recentCalls } from '../recent-calls';

/** Some agents, such as opencode, keep a command's exit code out of their requests. */
const ASK_THE_LOG = "`toolmend why` reads the agent's own log, which may have the missing results.";

/** Counts all calls, and prints a line for each that was repaired, held back or failed. */
export class CallReport implements CallSink {
  private readonly awaited = recentCalls();
  private readonly counts = {
    repaired: 0,
    'held back': 0,
    suspect: 0,
    failed: 0,
    'likely failed': 0,
    'with an unknown result': 0,
    'would be repaired': 0,
    'would be refused': 0,
  };
  private total = 0;

  constructor(
    private readonly history: CallSink,
    private readonly onLine: (line: string) => void,
  ) {}

  get summary(): string {
    const counts = Object.entries(this.counts).flatMap(([word, count]) =>
      count > 0 ? [`${count} ${word}`] : [],
    );
    const advice = this.counts['with an unknown result'] > 0 ? ` ${ASK_THE_LOG}` : '';
    return `${plural(this.total, 'tool call')}${counts.length > 0 ? `: ${counts.join(', ')}` : ''}.${advice}`;
  }

  add(recorded: RecordedCall): void {
    this.history.add(recorded);
    const call = summaryOf(recorded.record);
    const { outcome, fate, watched } = call;
    this.total++;
    if (fate === 'withheld') this.counts['held back']++;
    else this.awaited.set(call.id, recorded);
    if (fate !== 'withheld' && outcome === 'repaired')
      this.counts[watched ? 'would be repaired' : 'repaired']++;
    if (watched && outcome === 'refused') this.counts['would be refused']++;
    if (isSuspect(call)) this.counts.suspect++;
    if (isProblem(call)) this.show(recorded, outcome === 'repaired' ? call.kinds : []);
  }

  addResult(id: string, result: CallResult): void {
    this.history.addResult(id, result);
    const call = this.awaited.get(id);
    const { fate } = result;
    if (!isOpen(fate)) this.awaited.delete(id);
    if (!call || (fate !== 'failed' && fate !== 'rejected' && fate !== 'unknown')) return;
    const diagnosed = diagnose(call.record, result);
    if (fate !== 'unknown') this.counts.failed++;
    else if (isLikely(diagnosed)) this.counts['likely failed']++;
    else {
      this.counts['with an unknown result']++;
      return;
    }
    this.show({ ...call, record: withResult(call.record, diagnosed) }, []);
  }

  private show(recorded: RecordedCall, kinds: readonly string[]): void {
    const call = summaryOf(maskSecrets(recorded).record);
    const { label, details } = rowTextOf(call);
    const notes = [
      ...details,
      ...(call.outcome === 'refused' && !call.watched ? ['refused'] : []),
      ...kinds,
      ...(call.retry > 0 ? [`retry ${call.retry}`] : []),
    ];
    this.onLine(notes.length > 0 ? `${label} (${notes.join(', ')})` : label);
  }
}
