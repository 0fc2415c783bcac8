import { getBorderCharacters, table as layOut } from 'table';
import { shorten } from '../../../util/text';
import { escapeRunnerCommands } from './runner-commands';
import { paint, safeLine } from './terminal';

export function table(
  header: readonly string[],
  body: readonly (readonly string[])[],
  alignment: 'left' | 'right' = 'right',
): string {
  if (body.length === 0) return '';
  // Escaped before the layout, which would otherwise get the widths wrong.
  const rows = [header, ...body].map((row) =>
    row.map((cell) => escapeRunnerCommands(safeLine(shorten(cell, 60)))),
  );
  const text = layOut(rows, {
    border: getBorderCharacters('void'),
    drawHorizontalLine: () => false,
    columnDefault: { alignment, paddingLeft: 2, paddingRight: 0 },
    columns: { 0: { alignment: 'left', paddingLeft: 0 } },
  });
  return text
    .replace(/ +$/gm, '')
    .trimEnd()
    .replace(/.*/, (heading) => paint('bold', heading));
}
