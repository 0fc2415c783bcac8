import { join } from 'node:path';
import { replaceNamedFile } from '../../../history/replace-file';
import { ChatCache, lessonFinder } from '../../../inspect/inspector/chat-data';
import { describeReport, reportHtml } from '../../../report/html';
import { pack } from '../../../report/pack';
import { warnOfLeftOut } from '../input/call-set';
import { aboutFile } from '../input/files';
import { gather } from '../input/gather';
import { select, type SelectionFlags } from '../input/selection';
import { warn } from '../output/terminal';
import { EXIT, UsageError } from '../usage-error';

export interface ReportFlags extends SelectionFlags {
  readonly output: string;
}

export async function report(paths: readonly string[], flags: ReportFlags): Promise<number> {
  const { calls: found, input } = await gather(paths, 'whole');
  const { calls, stops, leftOut } = select(found, flags);
  warnOfLeftOut(input, leftOut.repeated);
  if (calls.length === 0) throw new UsageError('There are no calls to report.');
  const chats = new ChatCache().chatsOf(
    calls.toSorted((a, b) => a.time - b.time),
    stops,
  );
  const source = { chats, now: Date.now(), lessonsFor: lessonFinder(chats, found.hints) };
  const packed = await pack(source, async function* (ids) {
    for await (const [place, call] of found.wholeAt(new Set(ids.map(Number))))
      yield [String(place), call];
  });
  // The build puts the pages' bundle beside this one.
  const html = await reportHtml(packed, join(__dirname, 'webview'));
  if (flags.output === '-') process.stdout.write(html);
  else
    await replaceNamedFile(flags.output, [html]).catch((error: unknown) => {
      throw aboutFile(flags.output, error);
    });
  warn(describeReport(packed, flags.output === '-' ? 'standard output' : flags.output));
  return EXIT.fine;
}
