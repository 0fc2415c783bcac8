import fc from 'fast-check';
import { expect, test } from 'vitest';
import { checkToolCall } from '../src';
import { diffOf } from '../src/history/diff/diff';
import { text, validCall } from './support/arbitraries';
import { cases } from './support/cases';
import { broken, escapingFaults, losslessTextFaults, valueFaults } from './support/faults';
import { forAll } from './support/property';

const indent = fc.constantFrom(0, 2);
const oneOf = (faults) => fc.constantFrom(...Object.keys(faults));

function deepFreeze(value) {
  if (typeof value === 'object' && value !== null)
    Object.values(Object.freeze(value)).forEach(deepFreeze);
  return value;
}

/** What holds for every verdict, whatever was sent. */
function check(tool, args, options) {
  const verdict = checkToolCall(deepFreeze(tool), deepFreeze(args), options);
  // The engine answers its own failures, such as a write to frozen input, with these.
  expect(verdict.reason ?? verdict.problems?.[0].message ?? '').not.toContain('itself failed');
  if (verdict.outcome === 'refused') expect(verdict.retryMessage.length).toBeLessThanOrEqual(2000);
  if (verdict.outcome !== 'repaired') return verdict;

  expect(verdict.repairs).not.toEqual([]);
  const again = checkToolCall(tool, verdict.input, options);
  expect(again.outcome).toBe('valid');
  expect(again.input).toBe(verdict.input);
  if (typeof args === 'string') {
    const segments = diffOf(args, verdict.repairs);
    const without = (change) =>
      segments.map((it) => (it.change === change ? '' : it.text)).join('');
    expect(without('added')).toBe(args);
    expect(JSON.stringify(sorted(JSON.parse(without('removed'))))).toBe(
      JSON.stringify(sorted(verdict.input)),
    );
  }
  return verdict;
}

function sorted(value) {
  if (typeof value !== 'object' || value === null) return value;
  return Array.isArray(value)
    ? value.map(sorted)
    : {
        entries: Object.keys(value)
          .sort()
          .map((key) => [key, sorted(value[key])]),
      };
}

function expectOriginalOrRefused(verdict, value) {
  if (verdict.outcome === 'repaired') expect(sorted(verdict.input)).toEqual(sorted(value));
}

/** Later members may be absent from an object. Every string, number and list must be whole. */
function expectNothingCutShort(part, whole) {
  if (typeof part !== 'object' || part === null || Array.isArray(part))
    expect(sorted(part)).toEqual(sorted(whole));
  else for (const key of Object.keys(part)) expectNothingCutShort(part[key], whole[key]);
}

test('valid input comes back identical', () => {
  forAll(validCall, indent, ({ tool, value }, spaces) => {
    expect(check(tool, value).input).toBe(value);
    const verdict = check(tool, JSON.stringify(value, undefined, spaces));
    expect(verdict.outcome).toBe('valid');
    expect(sorted(verdict.input)).toEqual(sorted(value));
  });
});

test('whatever strict accepts, the default accepts too', () => {
  forAll(validCall, validCall, ({ tool }, { value }) => {
    if (check(tool, value, { strict: true }).outcome === 'valid')
      expect(check(tool, value).outcome).toBe('valid');
  });
});

test('no prefix of a call is accepted with a value that was cut short', () => {
  forAll(validCall, indent, ({ tool, value }, spaces) => {
    const json = JSON.stringify(value, undefined, spaces);
    for (let end = 1; end < Math.min(json.length, 100); end++) {
      const { input } = checkToolCall(tool, json.slice(0, end));
      if (input) expectNothingCutShort(input, value);
      expect(checkToolCall(tool, json.slice(0, end), { cutOff: true }).outcome).toBe('refused');
    }
  });
});

test('text broken in up to two ways comes back as the original or is refused', () => {
  const faults = fc.uniqueArray(oneOf(losslessTextFaults), { minLength: 1, maxLength: 2 });
  forAll(validCall, indent, faults, ({ tool, value }, spaces, names) => {
    const inOrder = Object.entries(losslessTextFaults).filter(([name]) => names.includes(name));
    // Faults that work between double quotes make no sense after the quotes have been changed.
    fc.pre(inOrder.length === 1 || inOrder[0][0] !== 'single quotes');
    const raw = inOrder.reduce(
      (json, [, fault]) => fault(json),
      JSON.stringify(value, undefined, spaces),
    );
    expectOriginalOrRefused(check(tool, raw), value);
  });
});

test('prose, code and paths that were not escaped come back as the original or are refused', () => {
  const word = fc.constantFrom(
    'say',
    'a',
    '"hi"',
    '"two words",',
    'f("x")',
    'x["k"]',
    '{"a"}',
    '27"',
    '=',
    'C:\\Users\\new',
    'D:\\temp',
    'src\\Utils\\test.ts',
    '\\alpha',
    '\\theta',
    '\\frac{a}{b}',
    '\\d+',
  );
  const content = fc.array(word, { minLength: 1, maxLength: 5 }).map((words) => words.join(' '));
  const properties = {
    title: { type: 'string' },
    tags: { type: 'array', items: { type: 'string' } },
    body: { type: 'string' },
  };
  const tool = { name: 'tool', inputSchema: { type: 'object', properties } };
  const call = fc.record(
    { title: content, tags: fc.array(content, { maxLength: 2 }), body: content },
    { requiredKeys: [], noNullPrototype: true },
  );
  forAll(call, oneOf(escapingFaults), (value, name) => {
    expectOriginalOrRefused(check(tool, escapingFaults[name](JSON.stringify(value))), value);
  });
});

test('a value broken in a known way comes back as the original or is refused', () => {
  forAll(validCall, oneOf(valueFaults), ({ tool, schema, value }, name) => {
    for (const variant of broken(value, valueFaults[name])) {
      const verdict = check(tool, JSON.stringify(variant));
      // In a union, a broken value of one branch can be a sound value of another.
      if (!/(?:any|one)Of/.test(JSON.stringify(schema))) expectOriginalOrRefused(verdict, value);
    }
  });
});

test('arbitrary text and values never throw, and their repairs are valid', () => {
  const options = fc.record(
    {
      strict: fc.boolean(),
      cutOff: fc.boolean(),
      truncation: fc.constantFrom('refuse', 'complete'),
    },
    { requiredKeys: [] },
  );
  forAll(validCall, fc.array(text), fc.jsonValue(), options, ({ tool }, parts, value, settings) => {
    check(tool, parts.join(''), settings);
    check(tool, JSON.stringify({ title: value, tags: value }), settings);
  });
});

test('labelled cases with random damage never throw, and their repairs are valid', () => {
  const splice = fc.tuple(fc.nat(), fc.nat(3), text);
  forAll(
    fc.constantFrom(...cases),
    fc.array(splice, { maxLength: 2 }),
    fc.constantFrom(undefined, 'complete'),
    ({ tool, raw }, splices, truncation) => {
      const damaged = splices.reduce((it, [at, length, insert]) => {
        const start = at % (it.length + 1);
        return it.slice(0, start) + insert + it.slice(start + length);
      }, raw);
      check(tool, damaged, { truncation });
    },
  );
});
