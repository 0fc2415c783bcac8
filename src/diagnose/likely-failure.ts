const ERROR_START = /^\s*(?:error:|Traceback \(most recent call last\):)/i;
/** Matches the start of a JavaScript, Java or .NET stack trace. */
const STACK_START =
  /^\s*(?:Exception in thread "[^"]*" )?[\w.$]*(?:Error|Exception)\b.*\r?\n\s+at \S/;
const TRACEBACK = '\nTraceback (most recent call last):';
const RAISED = /^[\w.]*(?:Error|Exception)\b/;

/**
 * Whether a result without an error flag reads like an error. For a command, a traceback may come
 * after other output.
 */
export function readsLikeError(text: string, isCommand: boolean): boolean {
  if (ERROR_START.test(text) || STACK_START.test(text)) return true;
  return (
    isCommand && text.includes(TRACEBACK) && RAISED.test(text.trimEnd().split('\n').at(-1) ?? '')
  );
}
