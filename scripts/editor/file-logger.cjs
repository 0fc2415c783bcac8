// Takes the place of the editor's native logger, which would need a compiler. Output channels are
// files that it writes, so without it they stay empty.
const { appendFileSync, mkdirSync } = require('node:fs');
const path = require('node:path');

exports.setFlushOn = () => {};

exports.createAsyncRotatingLogger = async (_name, file) => {
  mkdirSync(path.dirname(file), { recursive: true });
  let isPlain = false;
  const logger = { clearFormatters: () => (isPlain = true) };
  for (const method of ['setPattern', 'setLevel', 'flush', 'drop']) logger[method] = () => {};
  for (const level of ['trace', 'debug', 'info', 'warn', 'error', 'critical']) {
    logger[level] = (message) => {
      const time = new Date().toISOString().replace('T', ' ').slice(0, -1);
      appendFileSync(file, isPlain ? message : `${time} [${level}] ${message}\n`);
    };
  }
  return logger;
};
