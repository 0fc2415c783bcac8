import { maskText } from '../../../redact/mask-text';
import { gather } from '../input/gather';
import { select, type SelectionFlags } from '../input/selection';
import { print, safeJson } from '../output/terminal';
import { findingsOf, jsonOf, type WhyReport } from '../output/why-report';
import { reportText } from '../output/why-text';
import { EXIT } from '../usage-error';

export interface WhyFlags extends SelectionFlags {
  readonly json?: boolean;
  readonly byModel?: boolean;
  readonly all?: boolean;
}

export async function why(paths: readonly string[], flags: WhyFlags): Promise<number> {
  const { calls: found, places, history, input } = await gather(paths, 'errors');
  const selection = select(found, flags);
  const { calls, stops } = selection;
  const models = flags.byModel
    ? new Set([...calls, ...stops].map(({ model = '' }) => model))
    : undefined;
  const { empty, notLogs, unreadable, skipped } = input.logs;
  const report: WhyReport = {
    ...findingsOf(selection),
    models:
      models &&
      Array.from(models, (model) => ({
        model: maskText(model),
        ...findingsOf({
          ...selection,
          calls: calls.filter((it) => it.model === model),
          stops: stops.filter((it) => (it.model ?? '') === model),
        }),
      })).sort((a, b) => b.calls - a.calls),
    read: places,
    history: history ?? null,
    skipped: { empty, notLogs, unreadable: unreadable.length },
    leftOut: selection.leftOut,
  };
  await print(
    flags.json ? safeJson(jsonOf(report)) : reportText(report, skipped, flags.all === true),
  );
  return report.failed > 0 ? EXIT.refused : EXIT.fine;
}
