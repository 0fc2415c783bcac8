const STRING = /"(?:[^"\\]|\\.)*"/g;
const inStrings = (change) => (json) =>
  json.replace(STRING, (it) => `"${change(it.slice(1, -1))}"`);
const betweenStrings = (change) => (json) =>
  json.replace(/"(?:[^"\\]|\\.)*"|[^"]+/g, (it) => (it[0] === '"' ? it : change(it)));
const unescape = (letters) =>
  inStrings((body) =>
    body.replace(/\\./g, (it) => (letters.includes(it[1]) ? JSON.parse(`"${it}"`) : it)),
  );

/** Ways to break a call's JSON text that lose nothing. */
export const losslessTextFaults = {
  'trailing commas': betweenStrings((it) => it.replace(/(?<![[{])[}\]]/g, ',$&')),
  'raw control characters': unescape('nt'),
  'Python literals': betweenStrings((it) =>
    it
      .replace(/true|false/g, (word) => word[0].toUpperCase() + word.slice(1))
      .replaceAll('null', 'None'),
  ),
  'single quotes': (json) =>
    json.replace(
      STRING,
      (it) =>
        `'${it.slice(1, -1).replace(/\\.|'/g, (part) => ({ '\\"': '"', "'": "\\'" })[part] ?? part)}'`,
    ),
  'full-width punctuation': betweenStrings((it) => it.replaceAll(',', '，').replaceAll(':', '：')),
  'code fence': (json) => `\`\`\`json\n${json}\n\`\`\``,
  'control tokens': (json) => `<|tool_call_argument_begin|>${json}<|tool_call_end|>`,
  'sent twice': (json) => `{}${json}${json}`,
  'no opening brace': (json) => json.slice(1),
  'no closing brace': (json) => json.slice(0, -1),
  'extra brace': (json) => `${json}}`,
  'double-encoded': (json) => JSON.stringify(json),
};

/** These can turn one value's text into another's, so they suit only text without such lookalikes. */
export const escapingFaults = {
  'bare quotes': unescape('"'),
  'bare backslashes': unescape('\\'),
};

const isContainer = (value) => typeof value === 'object' && value !== null;

/** Ways to break a value. Each gives `undefined` where it does not apply. */
export const valueFaults = {
  stringified: (value) => (typeof value === 'string' ? undefined : JSON.stringify(value)),
  unwrapped: (value) =>
    Array.isArray(value) &&
    value.length === 1 &&
    !Array.isArray(value[0]) &&
    value[0] !== '' &&
    value[0] !== null &&
    JSON.stringify(value[0]) !== '{}' &&
    !/^\s*"?(\[|null|None)/.test(value[0]?.trim?.() ?? '')
      ? value[0]
      : undefined,
  indexed: (value) =>
    Array.isArray(value) && value.length > 0 ? Object.fromEntries(value.entries()) : undefined,
  'upper case': (value) => (value === 'in-progress' ? 'IN_PROGRESS' : undefined),
  'shouted keys': (value) =>
    isContainer(value) && !Array.isArray(value)
      ? Object.fromEntries(
          Object.entries(value).map(([key, it]) => [key === 'größe' ? key : key.toUpperCase(), it]),
        )
      : undefined,
};

/** Every copy of `value` in which `fault` has broken one place. */
export function* broken(value, fault) {
  for (const [key, child] of isContainer(value) ? Object.entries(value) : []) {
    for (const variant of [fault(child), ...broken(child, fault)]) {
      if (variant !== undefined)
        yield Array.isArray(value)
          ? value.with(Number(key), variant)
          : { ...value, [key]: variant };
    }
  }
}
