import { checkToolCall } from '../engine/check';
import { childPath } from '../engine/json-path';
import { suggestField } from '../engine/refusal/suggest';
import { shapesOf } from '../engine/schema/cache';
import { sentFields, type SentField } from '../engine/schema/sent-fields';
import { isReplayable, type CallRecord } from '../model/call';
import type { Finding } from '../tools/lint/finding';
import { typeOf } from '../util/json';
import { foldName, formatCount, plural, shorten } from '../util/text';

/** A mistake in a smaller share of the calls than this says little about the schema. */
const MIN_SHARE = 0.05;
/** With fewer calls than this, an unused field may simply not have been needed yet. */
const MIN_CALLS_FOR_UNUSED = 10;
const TYPE_WORDS = {
  string: 'a string',
  number: 'a number',
  integer: 'a number',
  boolean: 'a boolean',
  null: 'null',
  array: 'a list',
  object: 'an object',
};

interface Habit extends Pick<Finding, 'rule' | 'path' | 'fix'> {
  /** What the calls did, worded to follow "3 of 40 calls". */
  readonly deed: string;
}

/** What the calls that models have made say about one tool's schema. */
export class CallAdvice {
  private total = 0;
  private readonly habits = new Map<string, Habit & { count: number }>();
  private readonly used = new Set<string>();
  /** The paths that every alternative requires. */
  private readonly required: readonly string[];

  constructor(
    private readonly tool: string,
    private readonly schema: object,
  ) {
    const shapes = shapesOf(schema);
    this.required = this.pathsOf(({ required }) =>
      required.filter((key) => shapes.every((it) => it.required.includes(key))),
    );
  }

  add(record: CallRecord): void {
    // Without a schema, only the syntax is repaired, so the values stay as the model meant them.
    const read = isReplayable(record) ? checkToolCall({ name: this.tool }, record.raw) : undefined;
    if (!read || read.outcome === 'refused') return;
    this.total++;
    const fields = sentFields(this.schema, read.input);
    const meant = new Set(fields.map((it) => meantPathOf(it) ?? it.path));
    for (const path of meant) this.used.add(path);
    const missing = this.required.filter((path) => !meant.has(path)).map(omission);
    const habits = [...fields.flatMap((it) => habitOf(it) ?? []), ...missing];
    for (const [key, habit] of new Map(habits.map((it) => [it.deed, it])))
      this.habits.set(key, { ...habit, count: (this.habits.get(key)?.count ?? 0) + 1 });
  }

  get findings(): Finding[] {
    const { total } = this;
    const habits = [...this.habits.values()]
      .filter(({ count }) => count >= total * MIN_SHARE)
      .sort((a, b) => b.count - a.count)
      .map(({ count, deed, ...it }) => ({
        ...it,
        message: `${formatCount(count)} of ${plural(total, 'call')} ${deed}`,
      }));
    const unused = (total < MIN_CALLS_FOR_UNUSED ? [] : this.pathsOf((shape) => [...shape.fields]))
      .filter((path) => !this.used.has(path) && !this.required.includes(path))
      .map((path) => ({
        rule: 'unused-field',
        path,
        message: `No call has used ${quote(path)}, of ${formatCount(total)}.`,
        fix: 'Say in its description when to use it, or remove it and save its tokens.',
      }));
    return [...habits, ...unused].map(({ rule, path, message, fix }) => ({
      tool: this.tool,
      rule,
      path,
      severity: 'warning',
      message,
      rejectedBy: {},
      fix,
    }));
  }

  private pathsOf(keysIn: (shape: SentField['owners'][number]) => string[]): string[] {
    return [...new Set(shapesOf(this.schema).flatMap(keysIn))].map((key) => childPath('', key));
  }
}

const quote = (text: string): string => `\`${shorten(text, 100)}\``;

function omission(path: string): Habit {
  return {
    rule: 'left-out',
    path,
    deed: `left out ${quote(path)}, which is required.`,
    fix: 'Give it a default, or say in its description what it is for.',
  };
}

/** The declared field that an unknown one most likely stands for. */
function meantPathOf({ standing, key, path, object, owners }: SentField): string | undefined {
  if (standing !== 'unknown') return undefined;
  const absent = owners
    .flatMap(({ fields }) => [...fields])
    .filter((it) => !Object.hasOwn(object, it));
  const meant = absent.find((it) => foldName(it) === foldName(key)) ?? suggestField(key, absent);
  const parent = path.slice(0, -childPath('', key).length).replace(/\.$/, '');
  return meant && childPath(parent, meant);
}

function habitOf(field: SentField): Habit | undefined {
  const { path, key, value, standing, shapes } = field;
  const meant = meantPathOf(field);
  if (meant) {
    return {
      rule: 'other-name',
      path: meant,
      deed: `sent ${quote(key)} and no ${quote(meant)}, so models seem to call this field ${quote(key)}.`,
      fix: 'Use the name that models reach for, or accept both.',
    };
  }
  if (standing === 'unknown') {
    const fix = 'Add it, or say in the description that the tool cannot do this.';
    return {
      rule: 'unknown-field',
      path,
      deed: `sent ${quote(path)}, which the schema does not have.`,
      fix,
    };
  }
  if (shapes.length === 0 || shapes.some((it) => it.admits(value))) return undefined;
  if (shapes.some((it) => it.wants(typeOf(value)))) {
    return {
      rule: 'other-choice',
      path,
      deed: `sent ${quote(path)} as ${shorten(JSON.stringify(value), 60)}, which is not one of its choices.`,
      fix: 'Add that choice, or name the choices in the description.',
    };
  }
  return {
    rule: 'other-type',
    path,
    deed: `sent ${quote(path)} as ${typeOf(value) === 'number' && shapes.some((it) => it.wants('integer')) ? 'a fraction' : TYPE_WORDS[typeOf(value)]}.`,
    fix: 'Accept that form too, or give an example in the description.',
  };
}
