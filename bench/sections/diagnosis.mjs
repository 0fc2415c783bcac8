import { elapsed, goal, median, printTable, time } from '../measure.mjs';
import { loadSource } from '../source.mjs';

const { diagnose, readClaudeResult, withExcerpt } = await loadSource(
  'diagnose/diagnose',
  'agents/claude-code/results',
  'model/excerpt',
);

const LINES = {
  'minified code': 'if(!a)throw new Error("not found: "+b);',
  'error words': 'error: FAILED cannot find ',
  'colour codes': '\x1b[31m\x1b[',
  'quotes and colons': `a: 'b": `,
  'a path': '/a.ts:1',
  'one letter': 'a',
  spaces: ' ',
};

/** Reads and explains one output, as that of a command that failed and of one behind a pipe. */
function explain(output) {
  const call = { tool: 'Bash', agent: 'claude-code', raw: '{"command":"npm test | tail"}' };
  for (const isError of [true, false]) {
    const text = isError ? `Exit code 1\n${output}` : output;
    diagnose(call, withExcerpt(readClaudeResult({ tool: 'Bash', text, isError })));
  }
}

printTable(
  'The cause of an output that is one long line',
  ['Line', '100 KB', '1 MB', 'Ratio', 'Goal'],
  Object.entries(LINES).map(([name, unit]) => {
    const [small, large] = [1e5, 1e6].map((size) => {
      const output = `error${unit.repeat(size / unit.length)}.`;
      return median(Array.from({ length: 9 }, () => elapsed(() => explain(output))));
    });
    const ratio = large / small;
    return [
      name,
      time(small),
      time(large),
      ratio.toFixed(1),
      goal('at most about 10', ratio <= 15),
    ];
  }),
);
