import fc from 'fast-check';
import { expect, test } from 'vitest';
import { validCall } from '../../test/support/arbitraries';
import { losslessTextFaults } from '../../test/support/faults';
import { forAll } from '../../test/support/property';
import { callOf } from '../../test/support/records';
import { WITH_SECRET, WITHOUT_SECRET } from '../../test/support/secret-forms';
import { replay } from '../inspect/replay';
import { bugReportOf } from './bug-report';
import { maskSecrets } from './secrets';

// Put together here, so that no scanner takes this file for a leak.
const SECRET = ['Zq7', 'vK2m', 'Xw9r', 'T4b'].join('');
const KEY = ['sk', 'proj', SECRET + SECRET].join('-');

const wrap = (content) => JSON.stringify({ path: 'a', content });
/** The text as it is, in JSON, in JSON in JSON in JSON, and in JSON that is broken. */
const forms = (text) => [text, wrap(text), wrap(wrap(wrap(text))), wrap(text).replace(/\}$/, ',}')];
const maskedRaw = (raw) => maskSecrets(callOf(raw)).record.raw;

test.each(WITH_SECRET)('masks only the secret in %j, at any level of escaping', (text) => {
  const filled = (value) => forms(text.replaceAll('§', () => value));
  for (const secret of [SECRET, 'swordfish', 'Swordfish', 'hunter2', 'lion', 'p4$s!w0rd'])
    expect(filled(secret).map(maskedRaw)).toEqual(filled('*'.repeat(secret.length)));
});

test('leaves no plain word in the messages and repairs that quote it', () => {
  const leaks = WITH_SECRET.map((text) => text.replaceAll('§', 'zucchini'))
    .flatMap((text) => [
      text,
      ...['limit', 'tags'].map((key) => JSON.stringify({ path: 'a', [key]: text })),
    ])
    .filter((raw) => JSON.stringify(maskSecrets(callOf(raw))).includes('zucc'));
  expect(leaks).toEqual([]);
});

test('masks the value of a name that may be no secret only if it looks generated', () => {
  expect(maskedRaw(`mapsKey: "${SECRET}"`)).toBe(`mapsKey: "${'*'.repeat(SECRET.length)}"`);
});

test.each(['token = §', 'https://§@example.com', 'git config github.token §'])(
  'masks the doubtful word in %j only there',
  (form) => {
    const text = (value) => wrap(`${form.replace('§', value)}\nrun currentBranch`);
    const call = callOf(text('currentBranch'), { fate: 'ran', result: 'ran currentBranch' });
    const { record } = maskSecrets(call);
    expect(record.raw).toBe(text('*'.repeat(13)));
    expect(record.result).toBe(call.record.result);
  },
);

test.each(WITHOUT_SECRET)('masks nothing in %j', (text) => {
  expect(forms(text).map(maskedRaw)).toEqual(forms(text));
});

test.each([
  ['{"password":84731920}', '{"password":11111111}'],
  ['{"password": -8473.25 }', '{"password": -1111.11 }'],
  [wrap('{"pin":8473,"a":1}'), wrap('{"pin":1111,"a":1}')],
  ['{"token":"1234","limit":1234}', '{"token":"****","limit":1234}'],
  ['{"password":"admin","user":"admin"}', '{"password":"*****","user":"admin"}'],
  ['{"password":"hunter2","a":"use hunter2"}', '{"password":"*******","a":"use *******"}'],
  ['{"pass\\u0077ord":"h\\u00e9llo"}', '{"pass\\u0077ord":"**********"}'],
  [`{'password':'ab1\\\\','a':'b'}`, `{'password':'*****','a':'b'}`],
  [`{'a':'"','password':'ab"cd'}`, `{'a':'"','password':'**"**'}`],
  [`{'password':'ab="cd'}`, `{'password':'***"**'}`],
  [`{'a':'"','password':')b1!'}`, `{'a':'"','password':'****'}`],
  ['{"password":"cut off he', '{"password":"**********'],
  ['{"content":"apiKey = "abcd1234";"}', '{"content":"apiKey = "********";"}'],
])('%s becomes %s', (raw, want) => {
  expect(maskedRaw(raw)).toBe(want);
});

test.each(['tool', 'sentName', 'model', 'callId', 'workspace', 'chat', 'reason', 'addedLater'])(
  'masks a key in the field %s',
  (field) => {
    const { record } = maskSecrets(callOf('{"path":"a"}', { [field]: `run${KEY}` }));
    expect(record[field]).toBe(`run${'*'.repeat(KEY.length)}`);
  },
);

test.each([
  { anyOf: [{ type: 'string' }, { type: 'null' }], default: '§' },
  { description: `A "{key}".\n${'More. '.repeat(100)}`, default: '§' },
  { examples: ['x', '§'], default: '§' },
  { anyOf: [{ const: '§' }] },
  { type: 'array', items: { enum: ['§', 'none'] } },
])('masks a secret wherever its definition %j has it', (definition) => {
  const schemaWith = (value) => ({
    properties: {
      apiKey: JSON.parse(JSON.stringify(definition).replaceAll('§', value)),
      branch: { default: 'release7Xq2' },
    },
  });
  const { schema } = maskSecrets(callOf('{}', {}, schemaWith(SECRET)));
  expect(schema).toEqual(schemaWith('*'.repeat(SECRET.length)));
});

test('masks the options and the schema', () => {
  const schema = { properties: { password: { type: 'string', default: 'swordfish' } } };
  const masked = maskSecrets(callOf('{}', { options: { pathFields: [KEY] } }, schema));
  expect(masked.record.options).toEqual({ pathFields: ['*'.repeat(KEY.length)] });
  expect(masked.schema.properties.password).toEqual({ type: 'string', default: '*********' });
});

test.each([
  ['string', '{"password":8473}'],
  ['integer', '{"password":"8473"}'],
  ['array', `{'password':'8473'}`],
  ['boolean', '{"password":"8473"}'],
])('hides a short secret from the verdict on a wanted %s, and keeps the verdict', (type, raw) => {
  const call = callOf(raw, { id: 'a', request: 'a' }, { properties: { password: { type } } });
  const { record, schema } = maskSecrets(call);
  expect(JSON.stringify(record)).not.toContain('8473');
  expect(replay({ record, schema }, schema, {}).change).toBe('unchanged');
});

test.each([
  ['array', '{"token":"ab,cd!234x"}', '{"token":"**,*******"}'],
  ['array', '{"token":"[abcd-234x"}', '{"token":"[*********"}'],
  ['array', '{"token":"[\\"ab-1\\",\\"cd-2\\"]"}', '{"token":"[\\"****\\",\\"****\\"]"}'],
  ['string', '{"token":"ab(cd1234x="', '{"token":"**********="'],
  ['string', '{"token":"a1-cd(f"', '{"token":"bbbbb(b"'],
  ['string', '{"token":"ab,cd1234x="}', '{"token":"***********"}'],
  ['integer', '{"token":"8473.0"}', '{"token":"111111"}'],
])('for a wanted %s, %s keeps its verdict as %s', (type, raw, want) => {
  const call = callOf(raw, {}, { properties: { token: { type, items: { type: 'string' } } } });
  const masked = maskSecrets(call);
  expect(masked.record.raw).toBe(want);
  expect(replay(masked, masked.schema, {}).change).toBe('unchanged');
});

test('hides a secret that has nothing but the deciding mark', () => {
  const call = callOf('{"password":",,,,,,"}', {}, { properties: { password: { type: 'array' } } });
  expect(maskSecrets(call).record.raw).toBe('{"password":"******"}');
});

test('masks a secret that only the repaired arguments show by its name', () => {
  const { record } = maskSecrets(callOf(`{'path':'a','content':'requirepass horse'}`));
  expect(record.raw).toBe(`{'path':'a','content':'requirepass *****'}`);
});

test.each(['password=', '<password>', 'sk-proj-'])('masks a very long value after %s', (start) => {
  expect(maskedRaw(wrap(start + 'a1'.repeat(20_000)))).not.toContain('a1');
});

test('masks the part of a secret that a message quotes', () => {
  for (let padding = 0; padding < 130; padding++) {
    const raw = `{"path":"${'a'.repeat(padding)}","password":"${'J8'.repeat(30)}","limit": @ @`;
    expect(JSON.stringify(maskSecrets(callOf(raw)))).not.toMatch(/J8|8J/);
  }
});

test('a bug report has no key from the names or the schema', () => {
  const tool = `run<arg_key>note</arg_key><arg_value>${SECRET}`;
  const call = callOf(`{"a":"${KEY}"}`, { tool, model: `qwen?key=${SECRET}x` }, { enum: [KEY] });
  const report = bugReportOf(call, '1');
  expect(report).not.toContain(SECRET.slice(0, 6));
  expect(report).toContain('run<arg_key>');
});

const secrets = fc.oneof(
  fc.stringMatching(/^[!-~]{3,20}$/),
  fc.stringMatching(/^[ab1 ,;=([\]{"'\\]{4,8}$/),
  fc.integer({ min: 1000, max: 99_999_999 }),
  fc.constantFrom(SECRET, KEY, 'path', '1234', 'a"b\\c', 'é秘密1'),
);

// Hiding a secret must change a verdict only where the schema asks for more than a type of the
// value that holds it, or where two keys differ only by their secrets.
test('masking changes no verdict', () => {
  forAll(
    validCall,
    secrets,
    fc.constantFrom(...WITH_SECRET),
    fc.constantFrom('string', 'integer', 'array'),
    fc.constantFrom((json) => json, ...Object.values(losslessTextFaults)),
    ({ schema, value }, password, text, type, fault) => {
      const script = text.replaceAll('§', () => String(password));
      const raw = fault(JSON.stringify({ ...value, password, script, same: password }));
      const added = { password: { type }, script: { type: 'string' }, same: { type } };
      const call = callOf(raw, {}, { ...schema, properties: { ...schema.properties, ...added } });
      const masked = maskSecrets(call);
      expect(masked.record.raw).toHaveLength(raw.length);
      expect(replay(masked, masked.schema, {}).change).toBe('unchanged');
    },
  );
});

test('a secret is hidden even where that changes the verdict', () => {
  const options = { strict: true };
  const schema = { properties: { password: { type: 'string', pattern: '^Zq' } } };
  const { record } = maskSecrets(callOf(`{"password":"${SECRET}"}`, { options }, schema));
  expect(record.raw).toBe(`{"password":"${'*'.repeat(SECRET.length)}"}`);
  expect(replay({ record, schema }, schema, options).change).toBe('now refused');
});
