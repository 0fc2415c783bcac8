import { safeLines } from './terminal';

export interface TestCase {
  readonly tool: string;
  readonly name: string;
  readonly failure?: { readonly message: string; readonly detail: string } | undefined;
  readonly isSkipped?: boolean;
}

/**
 * XML cannot hold control characters at all, even as references. `##` and `::` are broken up in case
 * the report is printed in a CI log.
 */
function escape(text: string): string {
  return safeLines(text)
    .replace(/[\ufffe\uffff]/g, '?')
    .replace(/[&<>"]|#(?=#)|:(?=:)/g, (char) => `&#${char.charCodeAt(0)};`);
}

export function junitReport(cases: readonly TestCase[]): string {
  const count = (test: (it: TestCase) => unknown): number => cases.filter(test).length;
  const totals = `tests="${cases.length}" failures="${count((it) => it.failure)}" skipped="${count((it) => it.isSkipped)}"`;
  const lines = cases.map(({ tool, name, failure, isSkipped }) => {
    const body = failure
      ? `<failure message="${escape(failure.message)}">${escape(failure.detail)}</failure>`
      : isSkipped
        ? '<skipped/>'
        : '';
    return `    <testcase classname="${escape(tool)}" name="${escape(name)}">${body}</testcase>`;
  });
  const suite = [`  <testsuite name="toolmend replay" ${totals}>`, ...lines, '  </testsuite>'];
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    `<testsuites ${totals}>`,
    ...suite,
    '</testsuites>',
    '',
  ].join('\n');
}
