import { historyFolder } from '../../../history/home';
import { replaceNamedFile } from '../../../history/replace-file';
import { knownTime, type RecordedCall } from '../../../model/call';
import type { ChatStop } from '../../../model/note';
import { describeExport, exportLines } from '../../../redact/export';
import { readCalls, readHistory } from '../input/call-set';
import { aboutFile, rejectSharedStdin } from '../input/files';
import { senderFor, type OtlpFlags } from '../input/otlp-flags';
import { isChosenCall, noMatch, shownName } from '../input/tool-choice';
import { print, safeJsonText, warn } from '../output/terminal';
import { EXIT, UsageError } from '../usage-error';

export interface ExportFlags extends OtlpFlags {
  readonly output?: string;
  readonly tool?: string;
  readonly server?: string;
  readonly since?: number;
  readonly mask: boolean;
}

export async function exportCalls(paths: readonly string[], flags: ExportFlags): Promise<number> {
  const { output = '-', mask } = flags;
  rejectSharedStdin(paths);
  const sender = await senderFor(flags);
  if (sender) {
    for await (const { record } of (await chosen(paths, flags)).calls) {
      sender.send(record);
      await sender.pace();
    }
    await sender.flush();
    warn(sender.summary);
    return sender.dropped > 0 ? EXIT.unusable : EXIT.fine;
  }
  if (flags.output === undefined && process.stdout.isTTY)
    throw new UsageError('Name the file to write with --output, or redirect the output.');
  const tally = { calls: 0, masked: 0 };
  const { calls, stops } = await chosen(paths, flags);
  const lines = exportLines(calls, stops, mask, tally);
  if (output === '-')
    for await (const text of lines) await print(text.trimEnd().replace(/[^\n]+/g, safeJsonText));
  else
    await replaceNamedFile(output, lines).catch((error: unknown) => {
      throw aboutFile(output, error);
    });
  warn(describeExport(tally, mask, output === '-' ? undefined : output));
  return EXIT.fine;
}

/** Throws if no call matches, before anything has been written. */
async function chosen(
  paths: readonly string[],
  flags: ExportFlags,
): Promise<{ calls: AsyncIterable<RecordedCall>; stops: ChatStop[] }> {
  const { tool, server, since } = flags;
  const found = await readCalls(paths, 'whole');
  if (paths.length === 0) await readHistory(found);
  const isRecent = (time: number): boolean =>
    since === undefined || (knownTime(time) ?? -Infinity) >= since;
  const { calls } = found;
  const wanted = calls.filter((it) => isChosenCall(it, flags));
  if (calls.length === 0)
    throw new UsageError(
      paths.length > 0 ? 'There are no calls.' : `There are no calls in ${historyFolder()}.`,
    );
  if (wanted.length === 0) throw noMatch({ tools: [tool], server }, new Set(calls.map(shownName)));
  if (!wanted.some(({ time }) => isRecent(time)))
    throw new UsageError('No call is as recent as --since asks.');
  async function* whole(): AsyncGenerator<RecordedCall> {
    for await (const call of found.whole())
      if (isChosenCall(call.record, flags) && isRecent(Date.parse(call.record.time))) yield call;
  }
  const stops =
    (tool ?? server) === undefined
      ? found.stops.filter(({ time }) => isRecent(Date.parse(time)))
      : [];
  return { calls: whole(), stops };
}
