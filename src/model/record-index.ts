import { partitionPoint } from '../util/sorted';
import { isRandomId, lacksArguments, plainIdOf } from './same-call';
import type { Summary } from './summary';

/** A model may send one call again and again. Only this many, the nearest in time, are looked at. */
const MAX_NEIGHBOURS = 200;

/** Records under a key, oldest first. */
class Shelf<T extends Summary> {
  private readonly byKey = new Map<string | undefined, T[]>();

  add(key: string | undefined, record: T): void {
    const records = this.byKey.get(key);
    if (records)
      records.splice(
        partitionPoint(records, (it) => isBefore(it, record)),
        0,
        record,
      );
    else if (key !== undefined) this.byKey.set(key, [record]);
  }

  near(key: string | undefined, record: T): T[] {
    const records = this.byKey.get(key);
    if (!records || (records.length === 1 && records[0] === record)) return [];
    const at = partitionPoint(records, (it) => isBefore(it, record));
    return records.slice(Math.max(0, at - MAX_NEIGHBOURS / 2), at + MAX_NEIGHBOURS / 2);
  }
}

const isBefore = (a: Summary, b: Summary): boolean =>
  a.time < b.time || (a.time === b.time && a.id <= b.id);

/** Finds the records that could be of the same call as a given one, without looking at the rest. */
export class RecordIndex<T extends Summary> {
  private readonly byArguments = new Shelf<T>();
  private readonly byId = new Shelf<T>();
  /** Those that others may have to find by their id. */
  private readonly withoutArguments = new Shelf<T>();

  add(record: T): void {
    for (const key of record.argumentKeys) this.byArguments.add(key, record);
    this.byId.add(idOf(record), record);
    if (lacksArguments(record)) this.withoutArguments.add(idOf(record), record);
  }

  candidatesFor(record: T): T[] {
    const id = idOf(record);
    const namesakes = this.byId.near(id, record);
    const goesById = namesakes.length > 0 && (lacksArguments(record) || isRandomId(record.callId));
    const found = goesById ? namesakes : this.withoutArguments.near(id, record);
    for (const key of record.argumentKeys) found.push(...this.byArguments.near(key, record));
    return found;
  }
}

const idOf = (record: Summary): string => plainIdOf(record) ?? record.id;
