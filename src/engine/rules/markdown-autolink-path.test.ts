import { expect, test } from 'vitest';
import { check, field, list, object, read, repairedBy, string } from '../../../test/support/engine';

test.each([
  ['a file name', read, '{"path":"src/[notes.md](http://notes.md)"}', { path: 'src/notes.md' }],
  ['two links', read, '{"path":"[a.io](https://a.io)/[b.py](http://b.py)"}', { path: 'a.io/b.py' }],
  [
    'a nested field',
    field(list(read)),
    '{"v":[{"path":"[a.md](http://a.md)"}]}',
    { v: [{ path: 'a.md' }] },
  ],
  [
    'a renamed field',
    object({ filePath: string }),
    '{"file_path":"[a.md](http://a.md)"}',
    { filePath: 'a.md' },
  ],
  [
    'a field named in the options',
    field(string),
    '{"v":"[a.md](http://a.md)"}',
    { v: 'a.md' },
    { pathFields: ['v'] },
  ],
])('repairs %s', (_name, schema, args, want, options = {}) => {
  expect(repairedBy('markdown-autolink-path', schema, args, options)).toEqual(want);
});

test.each([
  ['a real link', read, '{"path":"[a.md](http://x.org/a.md)"}'],
  ['another field', field(string), '{"v":"[a.md](http://a.md)"}'],
])('leaves alone %s', (_name, schema, args) => {
  expect(check(schema, args).outcome).toBe('valid');
});
