import { asObject, asText } from '../../util/fields';
import { isObject, setOwn, type JsonObject } from '../../util/json';
import { ArgumentPieces } from '../argument-pieces';

export interface OpenCall {
  readonly index: unknown;
  id: string;
  /** The id on the call's latest piece. Some servers change the id midway. */
  latestId: string;
  name: string;
  readonly args: ArgumentPieces;
  /** Fields that must go back with the call, such as Gemini's thought signature. */
  extras: JsonObject;
  /** Every field that came with the call other than its index, id, name and arguments. */
  fields: JsonObject;
  /** True if the name came again after complete arguments, which may announce another call. */
  isRenamed: boolean;
}

interface Delta {
  readonly index: unknown;
  readonly id: string;
  readonly name: string;
  readonly args: unknown;
}

const OWN_FIELDS = ['index', 'id', 'type', 'function'];
const EXTRA_FIELDS = ['extra_content', 'provider_specific_fields'];

/** Sorts deltas into calls, although `index` and `id` may each be missing, repeated or wrong. */
export class CallAssembler {
  private readonly all: OpenCall[] = [];
  /** The latest call under each index, each id, and each pair of the two. */
  private readonly latest = new Map<string, OpenCall>();

  /** The calls, without the nameless empty ones that a server may invent between two real ones. */
  get calls(): OpenCall[] {
    return this.all.filter(({ name, args }) => name !== '' || !args.isEmpty);
  }

  add(part: JsonObject): OpenCall {
    const { name, arguments: args } = asObject(part.function);
    const delta = { index: part.index ?? undefined, id: asText(part.id), name: asText(name), args };
    const call = this.find(delta) ?? this.open(delta);
    if (call.id === '' && delta.id !== '') {
      call.id = delta.id;
      for (const index of [undefined, call.index]) this.latest.set(keyOf(index, call.id), call);
    }
    if (args) call.latestId = delta.id;
    if (delta.name !== '' && delta.name !== call.name) {
      call.name = delta.name.startsWith(call.name) ? delta.name : call.name + delta.name;
    } else if (delta.name !== '' && !args && call.args.size > 0)
      call.isRenamed = call.args.isComplete;
    call.args.add(args);
    for (const key of Object.keys(part))
      if (!OWN_FIELDS.includes(key)) setOwn(call.fields, key, part[key] ?? call.fields[key]);
    for (const field of EXTRA_FIELDS) if (isObject(part[field])) call.extras[field] = part[field];
    return call;
  }

  /** Whether a call in a closing summary has already come in deltas. */
  knows(part: JsonObject): boolean {
    const { name, arguments: args } = asObject(part.function);
    const isBlank = !args || args === '{}';
    return this.all.some(
      (call) => call.name === name && (isBlank ? call.args.isEmpty : call.args.isRepeatedBy(args)),
    );
  }

  private open({ index, name }: Delta): OpenCall {
    const last = this.all.at(-1);
    const isAnnounced = name === '' && last?.isRenamed && last.index === index;
    const call = {
      index,
      id: '',
      latestId: '',
      name: isAnnounced ? last.name : '',
      args: new ArgumentPieces(),
      extras: {},
      fields: {},
      isRenamed: false,
    };
    this.all.push(call);
    for (const it of [undefined, index]) this.latest.set(keyOf(it, ''), call);
    return call;
  }

  /** Returns the call that a delta continues, or undefined if the delta starts a new one. */
  private find(delta: Delta): OpenCall | undefined {
    const { index, id, name, args } = delta;
    const call = this.latest.get(keyOf(index, id)) ?? this.latest.get(keyOf(index, ''));
    if (call) return startsAnother(call, delta) ? undefined : call;
    // A new index may be a summary of a known call, or come from a server that numbers its chunks.
    const last = this.all.at(-1);
    if (id === '' && name === '' && args && last?.name && !last.args.isComplete) return last;
    const known = id === '' ? undefined : this.latest.get(keyOf(undefined, id));
    return known?.name === name && known.args.isRepeatedBy(args) ? known : undefined;
  }
}

function keyOf(index: unknown, id: string): string {
  return `${JSON.stringify(index)} ${id}`;
}

function startsAnother(call: OpenCall, { id, name, args }: Delta): boolean {
  const hasOtherId = id !== '' && call.id !== '' && id !== call.id && id !== call.latestId;
  const opensObject = isObject(args) || /^\s*\{/.test(asText(args));
  if (name !== '' && call.name !== '' && name !== call.name) {
    // The delta starts another call, unless it continues a name that came in pieces.
    return hasOtherId || call.args.size > 0 || call.args.isComplete || (id === '' && opensObject);
  }
  if (hasOtherId) {
    if (!opensObject && args) return false;
    return name === ''
      ? !call.args.isEmpty && call.args.isComplete
      : call.args.size > 0 || call.args.isComplete;
  }
  // With no new id, only a different object after a whole one tells that another call has begun.
  const isAnnounced = name !== '' || call.isRenamed;
  return (
    isAnnounced &&
    opensObject &&
    !call.args.isEmpty &&
    call.args.isComplete &&
    !call.args.isRepeatedBy(args) &&
    args !== '{}'
  );
}
