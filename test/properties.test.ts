import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { checkToolCall } from '../src';
import { diffOf } from '../src/inspect/diff/diff';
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
function checkWith(engine, tool, args, options) {
  const verdict = engine(deepFreeze(tool), deepFreeze(args), options);
  // The engine answers its own failures, such as a write to frozen input, with these.
  expect(verdict.reason ?? verdict.problems?.[0].message ?? '').not.toContain('itself failed');
  if (verdict.outcome === 'refused') expect(verdict.retryMessage.length).toBeLessThanOrEqual(2000);
  if (verdict.outcome !== 'refused')
    expect(JSON.stringify(JSON.parse(verdict.json))).toBe(JSON.stringify(verdict.input));
  if (verdict.outcome === 'valid')
    expect(sorted(verdict.input)).toEqual(
      sorted(typeof args === 'string' ? JSON.parse(args.trim() || '{}') : args),
    );
  if (verdict.outcome !== 'repaired') return verdict;

  expect(verdict.repairs).not.toEqual([]);
  const again = engine(tool, verdict.input, options);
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

/** A fault can leave a call valid. That call must then run as sent, which `checkWith` asserts. */
function expectOriginalOrRefused(verdict, value) {
  if (verdict.outcome !== 'refused' && verdict.outcome !== 'valid')
    expect(sorted(verdict.input)).toEqual(sorted(value));
}

/** Later members may be absent from an object. Every string, number and list must be whole. */
function expectNothingCutShort(part, whole) {
  if (typeof part !== 'object' || part === null || Array.isArray(part))
    expect(sorted(part)).toEqual(sorted(whole));
  else for (const key of Object.keys(part)) expectNothingCutShort(part[key], whole[key]);
}

/** An engine that gives `change(verdict, options)` in place of each verdict with this outcome. */
const breaking = (outcome, change) => (tool, args, options) => {
  const verdict = checkToolCall(tool, args, options);
  return verdict.outcome === outcome ? change(verdict, options) : verdict;
};
const refusal = { outcome: 'refused', problems: [{ message: '' }], retryMessage: '', repairs: [] };
const BROKEN_ENGINES = {
  'calls a repair valid, with {}': breaking('repaired', () => ({
    outcome: 'valid',
    input: {},
    json: '{}',
  })),
  'calls a repair unchecked, with {}': breaking('repaired', () => ({
    outcome: 'unchecked',
    input: {},
    json: '{}',
  })),
  'never repairs': breaking('repaired', () => refusal),
  'copies valid input': breaking('valid', (it) => ({ ...it, input: structuredClone(it.input) })),
  'is stricter by default': breaking('valid', (it, options) => (options?.strict ? it : refusal)),
  'completes cut text': (tool, args, options) =>
    checkToolCall(tool, args, { ...options, truncation: 'complete' }),
};
const WRONG_REPAIRERS = Object.keys(BROKEN_ENGINES).slice(0, 3);

/**
 * Tests that a property holds for the engine, and that each of the engines in `catches` breaks it.
 * `minRepaired` is the share of calls that must be repaired, since refusing all would pass too.
 */
function property(name, { catches, minRepaired = 0 }, body) {
  function run(engine) {
    const outcomes = [];
    const check = (...args) => {
      const verdict = checkWith(engine, ...args);
      outcomes.push(verdict.outcome);
      return verdict;
    };
    body(check, engine);
    const repaired = outcomes.filter((it) => it === 'repaired').length;
    expect(repaired).toBeGreaterThanOrEqual(minRepaired * outcomes.length);
  }
  describe(name, () => {
    test('holds', () => run(checkToolCall));
    test.each(catches)('fails for an engine that %s', (fault) => {
      expect(() => run(BROKEN_ENGINES[fault])).toThrow(/Property failed|to be greater/);
    });
  });
}

property('valid input comes back identical', { catches: ['copies valid input'] }, (check) => {
  forAll(validCall, indent, ({ tool, value }, spaces) => {
    expect(check(tool, value).input).toBe(value);
    const verdict = check(tool, JSON.stringify(value, undefined, spaces));
    expect(verdict.outcome).toBe('valid');
    expect(sorted(verdict.input)).toEqual(sorted(value));
  });
});

property(
  'whatever strict accepts, the default accepts too',
  { catches: ['is stricter by default'] },
  (check) => {
    forAll(validCall, validCall, ({ tool }, { value }) => {
      if (check(tool, value, { strict: true }).outcome === 'valid')
        expect(check(tool, value).outcome).toBe('valid');
    });
  },
);

property(
  'no prefix of a call is accepted with a value that was cut short',
  { catches: ['completes cut text'] },
  (_, engine) => {
    forAll(validCall, indent, ({ tool, value }, spaces) => {
      const json = JSON.stringify(value, undefined, spaces);
      for (let end = 1; end < Math.min(json.length, 100); end++) {
        const { input } = engine(tool, json.slice(0, end));
        if (input) expectNothingCutShort(input, value);
        expect(engine(tool, json.slice(0, end), { cutOff: true }).outcome).toBe('refused');
      }
    });
  },
);

property(
  'text broken in up to two ways comes back as the original or is refused',
  { catches: WRONG_REPAIRERS, minRepaired: 0.7 },
  (check) => {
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
  },
);

property(
  'prose, code and paths that were not escaped come back as the original or are refused',
  { catches: WRONG_REPAIRERS, minRepaired: 0.06 },
  (check) => {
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
  },
);

property(
  'a value broken in a known way comes back as the original or is refused',
  { catches: WRONG_REPAIRERS, minRepaired: 0.7 },
  (check) => {
    forAll(validCall, oneOf(valueFaults), ({ tool, schema, value }, name) => {
      for (const variant of broken(value, valueFaults[name])) {
        const verdict = check(tool, JSON.stringify(variant));
        // In a union, a broken value of one branch can be a sound value of another.
        if (!/(?:any|one)Of/.test(JSON.stringify(schema))) expectOriginalOrRefused(verdict, value);
      }
    });
  },
);

property(
  'arbitrary text and values never throw, and their repairs are valid',
  { catches: WRONG_REPAIRERS, minRepaired: 0.02 },
  (check) => {
    const options = fc.record(
      {
        strict: fc.boolean(),
        cutOff: fc.boolean(),
        truncation: fc.constantFrom('refuse', 'complete'),
      },
      { requiredKeys: [] },
    );
    forAll(validCall, fc.array(text), fc.jsonValue(), options, (call, parts, value, settings) => {
      const { tool } = call;
      check(tool, parts.join(''), settings);
      check(tool, parts.slice(0, 2).toSpliced(1, 0, JSON.stringify(call.value)).join(''), settings);
      check(tool, `\`\`\`${JSON.stringify(call.value)}\`\`\`${parts[0] ?? ''}`, settings);
      check(tool, JSON.stringify({ title: value, tags: value }), settings);
    });
  },
);

property(
  'labelled cases with random damage never throw, and their repairs are valid',
  { catches: WRONG_REPAIRERS, minRepaired: 0.1 },
  (check) => {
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
  },
);
