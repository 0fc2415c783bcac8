import { createHash } from 'node:crypto';

export function sha256Of(text: string): string {
  return createHash('sha256').update(text).digest('hex');
}

export function hashOf(text: string): string {
  return sha256Of(text).slice(0, 24);
}

export function isHash(text: string): boolean {
  return /^[\da-f]{24}$/.test(text);
}
