import { Argument, Command, CommanderError } from 'commander';
import { version } from '../../package.json';
import { check, type CheckFlags } from './check';
import { withEngineFlags } from './engine-flags';
import { hook } from './hook';
import { replay, type ReplayFlags } from './replay';
import { stats } from './stats';
import { handleClosedOutput, warn } from './terminal';
import { EXIT, UsageError } from './usage-error';

const SCHEMA_HELP = 'a schema, a tool, a list of tools, an MCP tools/list reply or a package.json';
const FILES_HELP = 'Toolmend exports, or logs of Copilot or Claude Code; - for standard input';
const EXAMPLES = {
  check: [
    `echo '{"tags": "a",}' | toolmend check --schema tool.json`,
    'toolmend check --schema package.json --tool find_notes arguments.json',
  ],
  replay: [
    'toolmend replay ~/.copilot/session-state/*/events.jsonl',
    'toolmend replay calls.jsonl --schema tools.json --fail-on-worse --junit report.xml',
  ],
  stats: ['toolmend stats calls.jsonl'],
  hook: ['toolmend hook install'],
};

function examples(lines: readonly string[]): string {
  return `\nExamples:\n${lines.map((line) => `  ${line}`).join('\n')}\n\nExit status: 0 nothing refused, 1 something refused, 2 unusable input or usage.`;
}

function createProgram(): Command {
  const program = new Command('toolmend')
    .description("Checks and repairs language models' tool calls against the tools' schemas.")
    .version(version)
    .exitOverride()
    .showHelpAfterError('Run with --help for the options and examples.')
    .addHelpText('after', examples(Object.values(EXAMPLES).flat()));
  const command = (name: keyof typeof EXAMPLES, description: string): Command =>
    program.command(name).description(description).addHelpText('after', examples(EXAMPLES[name]));
  const exitWith = async (status: Promise<number>): Promise<void> => {
    process.exitCode = await status;
  };

  withEngineFlags(
    command('check', "check one call's arguments, and show the repairs or the retry message")
      .argument('[file]', 'the raw arguments; by default, standard input')
      .requiredOption('--schema <file>', SCHEMA_HELP)
      .option('--tool <name>', 'which tool, if the file has several')
      .option('--json', 'print the verdict as JSON'),
  )
    .option('--cut-off', 'the model stopped at its token limit')
    .action((file: string | undefined, flags: CheckFlags) => exitWith(check(file, flags)));

  withEngineFlags(
    command('replay', 'check recorded calls again, and show what changed; no tool is run')
      .argument('<files...>', FILES_HELP)
      .option('--schema <file>', `check against this: ${SCHEMA_HELP}`)
      .option('--tool <name>', 'only the calls of this tool')
      .option('--fail-on-worse', 'exit 1 only if a call fares worse than it did')
      .option('--junit <file>', 'also write a JUnit report')
      .option('--json', 'print one line of JSON a call'),
  ).action((files: string[], flags: ReplayFlags) => exitWith(replay(files, flags)));

  command('stats', 'count recorded calls by model, tool, outcome and repair')
    .argument('<files...>', FILES_HELP)
    .option('--json', 'print the figures as JSON')
    .action((files: string[], flags: { json?: boolean }) => exitWith(stats(files, flags)));

  command('hook', "install or uninstall the Copilot runtime's preToolUse hook, or run as it")
    .addArgument(new Argument('[action]').choices(['install', 'uninstall']))
    .action((action?: 'install' | 'uninstall') => exitWith(hook(action)));
  return program;
}

handleClosedOutput();

createProgram()
  .parseAsync()
  .catch((error: unknown) => {
    if (error instanceof UsageError) warn(error.message);
    else if (!(error instanceof CommanderError)) console.error(error);
    process.exitCode =
      error instanceof CommanderError && error.exitCode === 0 ? EXIT.fine : EXIT.unusable;
  });
