import { InvalidArgumentError } from 'commander';
import { REPAIR_KINDS } from '../../../engine/kinds';
import { isTarget, TARGETS, type Target } from '../../../tools/lint/targets';

export function wholeNumber(min: number, max: number): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= min && Number(text) <= max) return Number(text);
    throw new InvalidArgumentError(`It must be a whole number from ${min} to ${max}.`);
  };
}

export function repeated(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

export function targets(value: string, earlier: Target[] = []): Target[] {
  const all = names(value.toLowerCase(), earlier);
  if (all.every(isTarget)) return all;
  throw new InvalidArgumentError(`The targets are: ${Object.keys(TARGETS).join(', ')}.`);
}

export function names(value: string, earlier: string[] = []): string[] {
  return [...earlier, ...value.split(',').map((name) => name.trim())];
}

export function kinds(value: string, earlier?: string[]): string[] {
  const all = names(value, earlier);
  if (all.every((name) => REPAIR_KINDS.some((kind) => kind === name))) return all;
  throw new InvalidArgumentError(`The kinds are: ${REPAIR_KINDS.join(', ')}.`);
}
