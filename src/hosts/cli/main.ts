import { CommanderError } from 'commander';
import { inspect } from 'node:util';
import { handleClosedOutput, printError, warn } from './output/terminal';
import { createProgram } from './program';
import { EXIT, UsageError } from './usage-error';

handleClosedOutput();

createProgram()
  .parseAsync()
  .catch((error: unknown) => {
    if (error instanceof UsageError) warn(error.message);
    else if (!(error instanceof CommanderError)) printError(`${inspect(error)}\n`);
    process.exitCode =
      error instanceof CommanderError && error.exitCode === 0 ? EXIT.fine : EXIT.unusable;
  });
