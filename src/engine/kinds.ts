export const REPAIR_KINDS = [
  // The departures from JSON that the parser repairs, each at its own point of the grammar.
  'invalid-escape',
  'control-character',
  'unescaped-quote',
  'relaxed-syntax',
  'surrounding-text',
  'repeated-object',
  'missing-brace',
  'completed-truncation',
  'bare-patch',
  // The rules, in the order in which they run.
  'null-arguments',
  'double-encoded',
  'unwrap-envelope',
  'unflatten-keys',
  'key-spelling',
  'null-for-optional',
  'json-array-parse',
  'empty-placeholder',
  'bare-string-wrap',
  'json-object-parse',
  'scalar-from-string',
  'number-to-string',
  'indexed-object',
  'single-item-wrap',
  'enum-spelling',
  'windows-path-escape',
  'markdown-autolink-path',
  // The guard makes these repairs, since it sees the whole reply.
  'tool-name',
  'leaked-call',
] as const;
export type RepairKind = (typeof REPAIR_KINDS)[number];

export const WARNING_KINDS = [
  'leaked-markup',
  'escaped-text',
  'eaten-escape',
  'omitted-code',
  'null-as-text',
  'list-as-text',
  'quoted-value',
  'line-numbers',
  'broken-characters',
  'wrapped-arguments',
  'misspelt-key',
  'stray-text',
  'repeated-key',
] as const;
export type WarningKind = (typeof WARNING_KINDS)[number];
