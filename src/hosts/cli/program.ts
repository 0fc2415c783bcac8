import { Argument, Command, Option } from 'commander';
import { version } from '../../../package.json';
import { agentLaunchers } from '../../agents/launch';
import { DEFAULT_PORT } from '../../gateway/default-port';
import { TARGETS } from '../../tools/lint/targets';
import { listOf } from '../../util/text';
import { APIS } from '../../wire/protocols';
import { check, type CheckFlags } from './commands/check';
import { doctor, type DoctorFlags } from './commands/doctor';
import { exportCalls, type ExportFlags } from './commands/export';
import { hook, type HookFlags } from './commands/hook';
import { learn, type LearnFlags } from './commands/learn';
import { DASHES_ADVICE, lint, type LintFlags } from './commands/lint';
import { mcp, type McpFlags } from './commands/mcp';
import { replay, type ReplayFlags } from './commands/replay';
import { report, type ReportFlags } from './commands/report';
import { run, type RunFlags } from './commands/run';
import { serve, type ServeFlags } from './commands/serve';
import { stats, type StatsFlags } from './commands/stats';
import { why, type WhyFlags } from './commands/why';
import { withEngineFlags } from './input/engine-flags';
import { withGatewayFlags } from './input/gateway-flags';
import { repeated, targets, wholeNumber } from './input/option-values';
import { withOtlpFlags } from './input/otlp-flags';
import { withSelectionFlags } from './input/selection';
import { sinceOption } from './input/since';
import { examples, EXAMPLES, STATUSES } from './output/help';
import { printError } from './output/terminal';

const SCHEMA_HELP = 'a schema, a tool, a list of tools, an MCP tools/list reply or a package.json';
const FILES_HELP = "agents' logs, Toolmend exports, or folders of them; - for standard input";
const PATHS_HELP = `${FILES_HELP}. By default, this folder's logs and history`;

export function createProgram(): Command {
  const program = new Command('toolmend')
    .description(
      "Shows why an agent's tool calls fail, stops the repeats, and repairs what is almost right.",
    )
    .version(version)
    .enablePositionalOptions()
    .exitOverride()
    .configureOutput({ writeErr: printError })
    .showHelpAfterError('Run with --help for the options and examples.')
    .addHelpText(
      'after',
      examples(
        [EXAMPLES.why, EXAMPLES.doctor, EXAMPLES.run, EXAMPLES.mcp, EXAMPLES.lint].flatMap((it) =>
          it.slice(0, 1),
        ),
      ),
    );
  const command = (name: keyof typeof EXAMPLES, description: string): Command =>
    program
      .command(name)
      .description(description)
      .addHelpText('after', examples(EXAMPLES[name], STATUSES[name]));
  const exitWith = async (status: Promise<number>): Promise<void> => {
    process.exitCode = await status;
  };

  program.commandsGroup('Start here:');
  withSelectionFlags(
    command('why', 'list the calls that did not work: why, what it cost, and what to do').argument(
      '[paths...]',
      PATHS_HELP,
    ),
  )
    .option('--by-model', 'give each model a report of its own, to compare them')
    .option('--all', 'describe every problem, ordinary work too')
    .option('--json', 'print the problems as JSON')
    .action((paths: string[], flags: WhyFlags) => exitWith(why(paths, flags)));

  command('hook', 'install or uninstall the hook that gives an agent a hint when a call fails')
    .addArgument(
      new Argument('[action]', "without one, this acts as Copilot's hook").choices([
        'install',
        'uninstall',
      ]),
    )
    .addOption(
      new Option('--agent <name>', 'the agent whose hook is meant')
        .choices(agentLaunchers().map((it) => it.program))
        .default('copilot'),
    )
    .action((action: 'install' | 'uninstall' | undefined, flags: HookFlags) =>
      exitWith(hook(action, flags)),
    );

  command(
    'learn',
    'propose a line for the instruction file about each mistake that keeps coming back',
  )
    .argument('[paths...]', PATHS_HELP)
    .option('--apply <ids...>', 'write these lessons into the files that your agents load')
    .addOption(new Option('--remove <ids...>', 'take these lessons out again').conflicts('apply'))
    .option('--json', 'print the lessons and their evidence as JSON')
    .action((paths: string[], flags: LearnFlags) => exitWith(learn(paths, flags)));

  withSelectionFlags(
    command('report', 'write the problems, chats and trends as one HTML file').argument(
      '[paths...]',
      PATHS_HELP,
    ),
  )
    .requiredOption('-o, --output <file>', 'the file to write')
    .action((paths: string[], flags: ReportFlags) => exitWith(report(paths, flags)));

  command('doctor', "test whether a server's model can call tools, and say what to change")
    .argument('<url>', "the model's server. Its key, if it needs one, comes from TOOLMEND_API_KEY")
    .option(
      '--model <id>',
      'the model to test, by default the first that may have tools; repeat it to compare',
      repeated,
    )
    .option('--runs <count>', 'how often to give each task', wholeNumber(1, 100), 1)
    .option('--no-long-prompt', 'skip the prompt of about 20,000 tokens')
    .addOption(
      new Option('--api <name>', 'the API that the server speaks (default: openai)').choices(
        Object.keys(APIS),
      ),
    )
    .option(
      '--timeout <seconds>',
      'how long the server may be silent (default: 900)',
      wholeNumber(1, 86_400),
    )
    .option('--json', 'print the report as JSON')
    .addOption(new Option('--markdown', 'print the report for a bug report').conflicts('json'))
    .action((url: string, flags: DoctorFlags) => exitWith(doctor(url, flags)));

  withGatewayFlags(
    command('run', 'start an agent whose tool calls are repaired on their way')
      .usage('--upstream <url> [options] -- <command...>')
      // PowerShell drops a bare `--`, so the command's name ends our options too.
      .passThroughOptions()
      .argument(
        '<command...>',
        `${listOf([...agentLaunchers().map(({ program }) => program), 'another program'], 'or')}, with its arguments`,
      )
      .option('--model <id>', 'the model for the agent to use')
      .option('--keep-login', "send the agent's own key or login, and not TOOLMEND_API_KEY"),
  ).action((words: string[], flags: RunFlags) => exitWith(run(words, flags)));

  withGatewayFlags(
    command('serve', "repair the tool calls of any client's requests")
      .option(
        '--port <number>',
        'the port to listen on; 0 picks a free one',
        wholeNumber(0, 65_535),
        DEFAULT_PORT,
      )
      .option(
        '--host <address>',
        'where to listen; off loopback, clients need the key in TOOLMEND_GATEWAY_KEY',
      )
      .option('--history', 'record calls, which a gateway with a key otherwise does not'),
  ).action((flags: ServeFlags) => exitWith(serve(flags)));

  program.commandsGroup('For the author of a tool:');
  withEngineFlags(
    withOtlpFlags(command('mcp', 'repair and record the calls to an MCP server'))
      .usage('[options] -- <command...> | <url>')
      .passThroughOptions()
      .argument('<command...>', "the server's command with its arguments, or its URL")
      .option('--server <name>', 'the name to record, in place of the one that the server gives')
      .option('--observe', 'only record calls, and change nothing')
      .option('--no-history', 'record nothing'),
  ).action((words: string[], flags: McpFlags) => exitWith(mcp(words, flags)));

  command('lint', "find what providers and agents reject in tools' schemas")
    .usage('[options] [files...] [-- <command...>]')
    .showHelpAfterError(`${DASHES_ADVICE} Run with --help for the options.`)
    .argument(
      '[files...]',
      `${SCHEMA_HELP}, or an MCP server's URL. After --, the command of an MCP server to ask`,
    )
    .option(
      '--target <names>',
      `also fail for what these reject: ${Object.keys(TARGETS).join(', ')}`,
      targets,
    )
    .option(
      '--calls <path>',
      'also advise from the calls in this export, log or folder; can be repeated',
      repeated,
    )
    .option('--history', "also advise from the calls in Toolmend's history")
    .option('--server <name>', "the server's name in clients, so that only its calls count")
    .option('--save <file>', "write the server's tools to a file, for replay")
    .option('--json', 'print each finding as a line of JSON')
    .action((words: string[], flags: LintFlags) => {
      const dashes = process.argv.indexOf('--');
      const start = dashes < 0 ? words.length : words.length - (process.argv.length - dashes - 1);
      return exitWith(lint(words.slice(0, start), words.slice(start), flags));
    });

  withOtlpFlags(
    command('export', 'write recorded calls to a file or a collector, with keys and tokens masked'),
  )
    .argument('[paths...]', `${FILES_HELP}. By default, Toolmend's history`)
    .addOption(
      new Option('-o, --output <file>', 'the file to write, in place of standard output').conflicts(
        'otlp',
      ),
    )
    .option('--tool <name>', 'only the calls of this tool')
    .option('--server <name>', 'only the calls of this MCP server')
    .addOption(sinceOption())
    .option('--no-mask', 'keep keys and tokens')
    .action((paths: string[], flags: ExportFlags) => exitWith(exportCalls(paths, flags)));

  withEngineFlags(
    command('replay', 'check recorded calls again without running them, and show what changed')
      .argument('<paths...>', FILES_HELP)
      .option('--schema <file>', 'check the calls against the tools in this schema file')
      .option('--tool <name>', 'only the calls of this tool')
      .option('--server <name>', 'only the calls of this MCP server')
      .option(
        '--baseline <file>',
        'the old tools, so that breaking changes that no call covers are reported too',
      )
      .option('--fail-on-worse', 'exit 1 only if a call fares worse than it did')
      .option('--junit <file>', 'also write a JUnit report')
      .option('--json', 'print each call as a line of JSON'),
  ).action((files: string[], flags: ReplayFlags) => exitWith(replay(files, flags)));

  program.commandsGroup('More:').helpCommand(true);
  withEngineFlags(
    command('check', "check one call's arguments, and show the repairs or the retry message")
      .argument('[file]', 'the raw arguments; by default, standard input')
      .requiredOption('--schema <file>', 'the file with the schema or the tool')
      .option('--tool <name>', 'which tool, if the file has several')
      .option('--json', 'print the verdict as JSON'),
  )
    .option('--cut-off', 'the model stopped at its token limit')
    .action((file: string | undefined, flags: CheckFlags) => exitWith(check(file, flags)));

  withSelectionFlags(
    command('stats', 'count recorded calls by model, tool, outcome and repair').argument(
      '[paths...]',
      PATHS_HELP,
    ),
  )
    .option('--json', 'print the figures as JSON')
    .action((files: string[], flags: StatsFlags) => exitWith(stats(files, flags)));

  return program;
}
