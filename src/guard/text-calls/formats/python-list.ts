import { findTool } from '../../../tools/misspelt-names';
import type { LeakFormat } from '../format';
import { literal } from '../literal-format';
import { readPythonCalls } from '../python-calls';

const list = literal({ name: 'Python', openers: [], read: readPythonCalls });

/**
 * `[N(K="V")]` among words, which is how LFM's calls look once a server has dropped their tokens.
 */
export const pythonList: LeakFormat = {
  openers: (toolNames) => toolNames.map((name) => `[${name}(`),
  readRun(text, at, tools) {
    const run = text[at] === '[' ? list.readRun(text, at, tools) : undefined;
    const areWhole = run?.calls.every(
      ({ name, leak }) => findTool(name, tools) && !leak?.isCut && !leak?.isUnreadable,
    );
    // If a bracket follows, this is the text of a Markdown link.
    return areWhole &&
      run &&
      /\][\s;,]*$/.test(text.slice(at, run.end).slice(-1000)) &&
      text[run.end] !== '('
      ? run
      : undefined;
  },
};
