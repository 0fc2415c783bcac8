const ERROR_START = /^\s*(?:error:|Traceback \(most recent call last\):)/i;
/** As JavaScript, Java and .NET print one. */
const STACK_START =
  /^\s*(?:Exception in thread "[^"]*" )?[\w.$]*(?:Error|Exception)\b.*\r?\n\s+at \S/;
const TRACEBACK = '\nTraceback (most recent call last):';
const RAISED = /^[\w.]*(?:Error|Exception)\b/;

/**
 * Whether a result that has no error flag reads like an error.
 *
 * @param isCommand A script may print anything before it crashes.
 */
export function readsLikeError(text: string, isCommand: boolean): boolean {
  if (ERROR_START.test(text) || STACK_START.test(text)) return true;
  return (
    isCommand && text.includes(TRACEBACK) && RAISED.test(text.trimEnd().split('\n').at(-1) ?? '')
  );
}
