import { readFile, rm } from 'node:fs/promises';
import * as v from 'valibot';
import { jsonEqual, parseJson } from '../util/json';
import type { Limits } from './folder';
import { replaceFile } from './replace-file';

// The history's limits are editor settings. They are shared here, because a program outside the
// editor that used the defaults would delete calls that the user wants kept.

const positive = v.pipe(v.number(), v.minValue(1));
const LIMITS = v.object({ enabled: v.boolean(), maxBytes: positive, maxDays: positive });

const fileFor = (folder: string): string => `${folder}-limits.json`;

/** Saves the limits beside the folder, unless they are the defaults. */
export async function shareLimits(folder: string, limits: Limits, defaults: Limits): Promise<void> {
  if (jsonEqual(limits, defaults)) await rm(fileFor(folder), { force: true });
  else if (!jsonEqual(limits, await readSharedLimits(folder, defaults)))
    await replaceFile(fileFor(folder), JSON.stringify(limits));
}

/** Reads the saved limits. If the file is invalid, it returns limits that delete nothing. */
export async function readSharedLimits(folder: string, defaults: Limits): Promise<Limits> {
  const text = await readFile(fileFor(folder), 'utf8').catch(() => undefined);
  if (text === undefined) return defaults;
  const { success, output } = v.safeParse(LIMITS, parseJson(text));
  return success ? output : { ...defaults, maxBytes: Infinity, maxDays: Infinity };
}
