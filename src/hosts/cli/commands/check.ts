import { checkToolCall } from '../../../engine/check';
import { readCheckOptions } from '../../../engine/options';
import type { CheckOptions } from '../../../engine/types';
import type { Piece } from '../../../inspect/pieces';
import { verdictViewOf, type VerdictView } from '../../../inspect/verdict-view';
import { definitionOf } from '../../../tools/definitions';
import { plural } from '../../../util/text';
import { STDIN } from '../input/bytes';
import { readText, readTools, rejectSharedStdin } from '../input/files';
import {
  hasColour,
  paint,
  paintOutcome,
  print,
  safeJson,
  safeLine,
  safeLines,
} from '../output/terminal';
import { chooseTool } from '../input/tool-choice';
import { EXIT, UsageError } from '../usage-error';

export interface CheckFlags extends CheckOptions {
  readonly schema: string;
  readonly tool?: string;
  readonly json?: boolean;
}

export async function check(file: string | undefined, flags: CheckFlags): Promise<number> {
  rejectSharedStdin([flags.schema, file ?? STDIN]);
  const tool = chooseTool(
    flags.schema,
    (await readTools(flags.schema)).map(definitionOf),
    flags.tool,
  );
  const { name = 'the tool', inputSchema } = tool;
  if (file === undefined && process.stdin.isTTY)
    throw new UsageError('Name a file that holds the arguments, or pipe them in.');
  // The line break that `echo` or an editor adds would make a cut-off number look complete.
  const raw = (await readText(file ?? STDIN)).replace(/(?<![\r\n])[\r\n]+$/, '');
  const options = readCheckOptions(flags);
  const verdict = checkToolCall({ ...tool, name }, raw, { ...options, warnings: true });

  if (flags.json) await print(safeJson(verdict));
  if (verdict.outcome === 'unchecked') throw new UsageError(`${flags.schema}: ${verdict.reason}`);
  if (!flags.json)
    await print(describe(verdictViewOf({ tool: name, raw, options, ...verdict }, inputSchema)));
  return verdict.outcome === 'refused' ? EXIT.refused : EXIT.fine;
}

function describe({
  outcome,
  arguments: pieces,
  repairs,
  unlistedRepairs,
  warnings,
  retryMessage,
  strictErrors,
}: VerdictView): string {
  const blocks = [
    warnings.length > 0
      ? paint('yellow', `${outcome}, with ${plural(warnings.length, 'warning')}`)
      : paintOutcome(outcome),
  ];
  if (retryMessage) blocks.push(safeLines(retryMessage));
  if (repairs.length > 0) {
    const lines = repairs.map(
      ({ kind, path, reason }) =>
        `  ${paint('bold', kind)}${path && ` at ${safeLine(path)}`}: ${safeLine(reason)}`,
    );
    if (unlistedRepairs > 0) lines.push(`  and ${plural(unlistedRepairs, 'more repair')}`);
    blocks.push(pieces.map(draw).join(''), lines.join('\n'));
  }
  if (warnings.length > 0) {
    const lines = warnings.map(
      ({ kind, message }) => `  ${paint('bold', kind)}: ${safeLine(message)}`,
    );
    blocks.push(['It would run, but looks damaged:', ...lines].join('\n'));
  }
  if (strictErrors.length > 0) {
    blocks.push(
      [
        "--strict would refuse it, as Copilot's agent does:",
        ...strictErrors.map((it) => `  ${safeLine(it)}`),
      ].join('\n'),
    );
  }
  return blocks.join('\n\n');
}

/** Without colour, in the notation of `git diff --word-diff`. */
function draw({ text, change, skipped }: Piece): string {
  if (skipped) return paint('dim', ` … ${plural(skipped, 'character')} … `);
  if (!change) return safeLines(text);
  if (hasColour()) return paint(change, safeLine(text));
  return change === 'added' ? `{+${safeLine(text)}+}` : `[-${safeLine(text)}-]`;
}
