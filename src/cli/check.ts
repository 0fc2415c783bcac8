import { checkToolCall } from '../engine/check';
import { plural } from '../engine/words';
import { findingsOf, type Findings } from '../history/findings';
import type { Piece } from '../history/pieces';
import { optionsOf, type EngineFlags } from './engine-flags';
import { readText, readTools, rejectSharedStdin, STDIN } from './input';
import { hasColour, paint, paintOutcome, print, safeJson, safeLine, safeLines } from './terminal';
import { chooseTool } from './tool-choice';
import { EXIT, UsageError } from './usage-error';

export interface CheckFlags extends EngineFlags {
  readonly schema: string;
  readonly tool?: string;
  readonly cutOff?: boolean;
  readonly json?: boolean;
}

export async function check(file: string | undefined, flags: CheckFlags): Promise<number> {
  rejectSharedStdin([flags.schema, file ?? STDIN]);
  const { name = 'the tool', inputSchema } = chooseTool(
    flags.schema,
    await readTools(flags.schema),
    flags.tool,
  );
  if (file === undefined && process.stdin.isTTY)
    throw new UsageError('Name a file that holds the arguments, or pipe them in.');
  // The line break that `echo` or an editor adds would make a cut-off number look complete.
  const raw = (await readText(file ?? STDIN)).replace(/(?<![\r\n])[\r\n]+$/, '');
  const options = { ...optionsOf(flags), cutOff: flags.cutOff };
  const verdict = checkToolCall({ name, inputSchema }, raw, options);

  if (flags.json) await print(safeJson(verdict));
  if (verdict.outcome === 'unchecked') throw new UsageError(`${flags.schema}: ${verdict.reason}`);
  if (!flags.json)
    await print(describe(findingsOf({ tool: name, raw, options, ...verdict }, inputSchema)));
  return verdict.outcome === 'refused' ? EXIT.refused : EXIT.fine;
}

function describe({
  outcome,
  arguments: pieces,
  repairs,
  unlistedRepairs,
  retryMessage,
  strictObjections,
}: Findings): string {
  const blocks = [paintOutcome(outcome)];
  if (retryMessage) blocks.push(safeLines(retryMessage));
  if (repairs.length > 0) {
    const lines = repairs.map(
      ({ kind, path, reason }) =>
        `  ${paint('bold', kind)}${path && ` at ${safeLine(path)}`}: ${safeLine(reason)}`,
    );
    if (unlistedRepairs > 0) lines.push(`  and ${plural(unlistedRepairs, 'more repair')}`);
    blocks.push(pieces.map(draw).join(''), lines.join('\n'));
  }
  if (strictObjections.length > 0) {
    blocks.push(
      [
        "--strict would refuse it, as Copilot's agent does:",
        ...strictObjections.map((it) => `  ${safeLine(it)}`),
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
