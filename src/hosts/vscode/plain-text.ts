import { shorten } from '../../util/text';

/** Makes untrusted text safe for a one-line label, in which `$(name)` would draw an icon. */
export function label(text: string, length = 80): string {
  return shorten(text, length)
    .replace(/[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu, ' ')
    .replaceAll('$(', '$\u200b(');
}

/** Makes text safe for a notification, which turns `[text](command:…)` into a link. */
export function notice(text: string): string {
  return label(text, 1000).replaceAll('](', ']\u200b(');
}
