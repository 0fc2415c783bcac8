import { Option, type Command } from 'commander';
import { TRUNCATION_MODES } from '../../../engine/types';
import { kinds, names } from './option-values';

/** Adds a flag for each of the engine's options, under the same name. */
export function withEngineFlags(command: Command): Command {
  return command
    .optionsGroup('Engine options:')
    .option('--strict', 'let every schema keyword block a call')
    .addOption(
      new Option('--truncation <mode>', 'what to do with text that ends early').choices(
        TRUNCATION_MODES,
      ),
    )
    .option('--disabled-repairs <kinds>', 'repairs never to make, separated by commas', kinds)
    .option('--path-fields <names>', 'more fields that hold a file path', names)
    .option(
      '--state-replacing-fields <names>',
      "more lists that replace a tool's whole state",
      names,
    );
}
