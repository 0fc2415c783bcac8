import { partitionPoint } from '../util/sorted';
import { compareTexts } from '../util/text';
import { isLogged } from './call';
import { placeOf, plainIdOf } from './same-call';
import type { Summary } from './summary';

/**
 * A model may repeat one call many times, so only this many of the nearest records are compared.
 */
const MAX_NEIGHBOURS = 200;

const isBefore = (a: Summary, b: Summary): boolean =>
  a.time < b.time || (a.time === b.time && a.id <= b.id);

type Lists<T> = Map<string, T[]>;

/** Finds the records that could be of the same call as a given one, without looking at the rest. */
export class RecordIndex<T extends Summary> {
  private readonly byId: Lists<T> = new Map();
  /**
   * Records indexed by arguments and grouped by place, since records from one place are separate
   * calls and can be skipped together.
   */
  private readonly byArguments = new Map<string, Lists<T>>();
  /** A list is sorted only when it is searched, which most never are. */
  private readonly unsorted = new WeakSet<T[]>();

  add(record: T): void {
    for (const [lists, key] of this.placesOf(record)) {
      const list = lists.get(key);
      const last = list?.at(-1);
      if (list && last && !isBefore(last, record)) this.unsorted.add(list);
      if (list) list.push(record);
      else lists.set(key, [record]);
    }
  }

  delete(record: T): void {
    for (const [lists, key] of this.placesOf(record)) {
      const list = lists.get(key) ?? [];
      list.splice(list.indexOf(record), 1);
      if (list.length === 0) lists.delete(key);
    }
  }

  candidatesFor(record: T): T[] {
    const found = this.near(this.byId.get(idOf(record)), record);
    const own = groupOf(record);
    for (const [group, lists] of this.byArguments)
      if (group !== own || own === 'unnamed')
        for (const key of record.argumentKeys) found.push(...this.near(lists.get(key), record));
    return found;
  }

  private near(list: T[] | undefined, record: T): T[] {
    if (!list) return [];
    if (list.length === 1) return [...list];
    if (this.unsorted.delete(list))
      list.sort((a, b) => a.time - b.time || compareTexts(a.id, b.id));
    const at = partitionPoint(list, (it) => isBefore(it, record));
    return list.slice(Math.max(0, at - MAX_NEIGHBOURS / 2), at + MAX_NEIGHBOURS / 2);
  }

  private placesOf(record: T): [Lists<T>, string][] {
    const group = groupOf(record);
    const lists = this.byArguments.get(group) ?? new Map<string, T[]>();
    this.byArguments.set(group, lists);
    return [
      [this.byId, idOf(record)],
      ...record.argumentKeys.map((key): [Lists<T>, string] => [lists, key]),
    ];
  }
}

const idOf = (record: Summary): string => plainIdOf(record) ?? record.id;

/**
 * Returns a record's group. Logged records without a call id get their own, since two logs can
 * otherwise be matched by that id.
 */
const groupOf = (record: Summary): string =>
  isLogged(record) && !record.callId ? 'unnamed' : placeOf(record);
