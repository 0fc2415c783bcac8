// oxlint-disable-next-line no-control-regex -- these are what JSON forbids in a string
const CONTROL_CHARACTER = /[\0-\x1f]/;

/** A real line break or tab inside a string was meant as it stands. */
export function hasControlCharacter(text: string): boolean {
  return CONTROL_CHARACTER.test(text);
}

export function controlCharacterReason(body: string): string {
  if (body.includes('\n')) return 'Kept line breaks that were not escaped.';
  return `Kept ${body.includes('\t') ? 'tabs' : 'control characters'} that were not escaped.`;
}
