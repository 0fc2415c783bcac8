import { unicodeEscape } from '../../../util/text';

/** Colour codes and invisible characters, which a runner may pass over. */
const SKIPPED = String.raw`\p{Default_Ignorable_Code_Point}|\x1b\[[\d;]*m`;
/** GitHub's `::name::`, first on its line. */
const LINE_COMMAND = new RegExp(
  String.raw`^((?:[\t\p{Zs}]|${SKIPPED})*):(?=(?:${SKIPPED})*:)`,
  'gmu',
);
/** `##[name]`, Azure's `##vso[` and TeamCity's `##teamcity[`, anywhere in a line. */
const INLINE_COMMAND = new RegExp(String.raw`(#(?:${SKIPPED})*)#(?=(?:\w|${SKIPPED})*\[)`, 'gu');

/**
 * Escapes one character of whatever a CI runner would obey. It needs whole lines, since harmless
 * parts can add up to a command. In JSON these can only stand in a string, whose value is kept.
 */
export function escapeRunnerCommands(lines: string): string {
  return lines
    .replace(LINE_COMMAND, `$1${unicodeEscape(':')}`)
    .replace(INLINE_COMMAND, `$1${unicodeEscape('#')}`);
}
