import { inputOf, type RecordedCall } from '../model/call';
import { summaryOf } from '../model/summary';

/** One line in the form of test/cases/, labelled with what the engine did. */
export function testCaseOf({ record, schema }: RecordedCall): string {
  const { id, tool, raw, options, outcome } = record;
  const { kinds, fields } = summaryOf(record);
  const expected =
    outcome === 'refused'
      ? { fields }
      : { value: inputOf(record), ...(kinds.length > 0 && { kinds }) };
  return JSON.stringify({
    id,
    tool: { name: tool, inputSchema: schema },
    raw,
    options,
    expect: outcome,
    ...expected,
  });
}
