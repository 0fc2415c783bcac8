// A fault is a change to a writer's habits. `bare` gives the share of each character left unescaped.

const ESCAPES = { '\\': '\\\\', '\n': '\\n', '\r': '\\r', '\t': '\\t' };
const CLASSES = { '\\': 'backslash', '\n': 'line', '\r': 'line', '\t': 'tab' };
const MARKUP = [
  ['```json\n', '<tool_call>\n', ''],
  ['\n```', '\n</tool_call>', '<|im_end|>', '}'],
];
const WORDS = [
  ['Here is the call:\n', 'I will do that now. '],
  ['\nThat should do it.', '\n```', ''],
];
const SURPLUS = ['`$', '_', '[]', "'", ' ', "`$_[]'", '()', '*#-', '.<>!'];

const bare = (shares) => (habits) => Object.assign(habits.bare, shares);
const some =
  (name) =>
  (habits, { pick }) =>
    (habits.bare[name] = pick([0.03, 0.2, 0.5]));

export const FAULTS = {
  'quotes bare': bare({ quote: 1 }),
  'some quotes bare': some('quote'),
  'backslashes bare': bare({ backslash: 1 }),
  'some backslashes bare': some('backslash'),
  'line breaks bare': (habits, { pick }) => bare({ line: 1, tab: pick([0, 1, 1]) })(habits),
  'some line breaks bare': some('line'),
  'nothing escaped': bare({ quote: 1, backslash: 1, line: 1, tab: 1 }),
  'too much escaped': (habits, { pick }) =>
    Object.assign(habits, { surplus: pick(SURPLUS), surplusShare: pick([0.2, 1, 1]) }),
  'Python literal': (habits) => (habits.language = 'python'),
  'JavaScript literal': (habits, { pick }) => (habits.language = pick(['javascript', 'bare keys'])),
  'encoded twice': (habits) => (habits.encoding = 'twice'),
  'encoded by half': (habits) => (habits.encoding = 'half'),
  'trailing comma': (habits) => (habits.comma = ','),
  cut: (habits) => (habits.isCut = true),
  'markup around': (habits) => (habits.around ??= MARKUP),
  'words around': (habits) => (habits.around = WORDS),
};

/** The text of `value`, as a writer with these faults would send it. */
export function write(value, faults, random) {
  const { pick, chance, below } = random;
  const habits = { bare: {}, comma: '', space: pick(['', ' ']), isAscii: chance(0.1) };
  for (const name of faults) FAULTS[name](habits, random);
  const { language, encoding, space } = habits;
  const hex = (char, letter, length) =>
    `\\${letter}${char.charCodeAt(0).toString(16).padStart(length, '0')}`;

  function character(char, quote) {
    if (char === quote) return chance(habits.bare.quote ?? 0) ? char : `\\${char}`;
    if (char in ESCAPES) return chance(habits.bare[CLASSES[char]] ?? 0) ? char : ESCAPES[char];
    if (language === 'python') {
      if (char < ' ' || (char >= '\x7f' && char <= '\xa0')) return hex(char, 'x', 2);
    } else if (char < ' ' || (habits.isAscii && char > '~')) return hex(char, 'u', 4);
    return habits.surplus?.includes(char) && chance(habits.surplusShare) ? `\\${char}` : char;
  }

  function string(text) {
    const prefersDouble = language === 'python' && text.includes("'") && !text.includes('"');
    const quote = language && language !== 'bare keys' && !prefersDouble ? "'" : '"';
    return quote + text.replace(/[^a-zA-Z\d]/g, (char) => character(char, quote)) + quote;
  }

  function literal(item, nested = literal) {
    if (typeof item === 'string') return string(item);
    if (Array.isArray(item)) return `[${item.map((it) => literal(it)).join(`,${space}`)}]`;
    if (typeof item === 'boolean' && language === 'python') return item ? 'True' : 'False';
    if (typeof item !== 'object') return String(item);
    const keyOf = (key) =>
      language === 'python' ? `'${key}'` : language ? key : JSON.stringify(key);
    const members = Object.entries(item).map(([key, it]) => `${keyOf(key)}:${space}${nested(it)}`);
    return `{${members.join(`,${space}`)}${habits.comma}}`;
  }

  // By half: the inner text's quotes are escaped for the outer string, and its escapes are not.
  const encode = (text) =>
    encoding === 'twice'
      ? JSON.stringify(text)
      : `"${text.replace(/\\.|"/gs, (it) => (it === '"' ? '\\"' : it))}"`;
  const hasList = Object.values(value).some(Array.isArray);
  let text = !encoding
    ? literal(value)
    : hasList
      ? literal(value, (it) => (Array.isArray(it) ? encode(literal(it)) : literal(it)))
      : encode(literal(value));
  if (habits.isCut) text = text.slice(0, 1 + below(text.length - 1));
  if (!habits.around) return text;
  const [before, after] = habits.around;
  return pick(before) + text + (habits.isCut ? '' : pick(after));
}
