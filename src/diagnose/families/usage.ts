import { signs, startingWith, type Family } from '../sign';

/** Matches a message's prefix, such as `grep: `, `pytest: error: ` or `ERROR: `. */
const SPEAKER = String.raw`^ *(?:● |✖ |\[error\] )?(?:[\w./-]+(?: [a-z-]+)?: ){0,2}`;
const said = (rest: RegExp): RegExp => new RegExp(`${SPEAKER}(?:${rest.source})`);

/** The errors of common argument parsers, and generic words for tasks and failures. */
export const usage: Family = {
  speakers: startingWith('git gh glab'),
  checks:
    /^[\w.-]+ (?:run )?(?:test|build|check|lint|compile|vet|analyze|typecheck|validate|verify)(?=[ :]|$)/,
  signs: [
    ...signs(
      'wrong-usage',
      {},
      said(
        /(?:[Uu]nknown|[Uu]nrecogni[sz]ed|[Ii]nvalid|[Ii]llegal|[Bb]ad|[Uu]nexpected|[Nn]o such|[Uu]nsupported) (?:or unexpected |command-line |shorthand )?(?:options?|flags?|arguments?|switch|(?:sub)?command)(?:\(s\))?(?::? -- |:? |$)['"`‘]?(?<name>[\w.=:-]*\w)?/,
      ),
      said(
        /option (?<name>-\S+): (?:is unknown|requires parameter)|flag provided but not defined: (?<name2>\S+)|Found argument '(?<name3>[^']+)' which wasn't expected/,
      ),
      said(
        /(?:option|flag) (?:\S+ )?(?:requires|needs) an argument|option '.*' argument missing|required (?:option|flag)|[Mm]issing required (?:argument|option|flag)|[Mm]issing (?:argument|option) '|[Tt]oo many arguments|Got unexpected extra arg/,
      ),
      said(
        /the following (?:required )?arguments (?:are required|were not provided)|argument \S+: (?:invalid|expected)|[Ii]nvalid (?:value|argument) (?:for )?['"]|the argument '.*' cannot be used|a value is required for/,
      ),
      said(
        /(?:accepts|requires) (?:at (?:most|least) |between \d+ and )?\d+ arg\(s\)|"[\w -]+" (?:requires|accepts) (?:at least|exactly|no)/,
      ),
    ),
    ...signs('wrong-usage', { rank: 'vague' }, /^(?:[\w.-]+: )?[Uu]sage: +\S/),
    ...signs(
      'timeout',
      { rank: 'vague' },
      /^.{0,80}\b(?:[Tt]imed out|[Tt]ime[ -]?out (?:of )?\d+ ?m?s exceeded|TimeoutError|TimeoutExpired|[Dd]eadline exceeded)\b/,
    ),
    // These only say that something failed.
    ...signs('command-failed', {}, /^(?:fatal|FATAL): /),
  ],
};
