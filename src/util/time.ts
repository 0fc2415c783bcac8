const ISO_TIME =
  /^2\d{3}-(?:0[1-9]|1[0-2])-(?:0[1-9]|[12]\d|3[01])T(?:[01]\d|2[0-3])(?::[0-5]\d){2}\.\d{3}Z$/;

/** Converts a time to ISO form. One already in that form is kept, since date parsing is slow. */
export function asIsoTime(given: string): string {
  return ISO_TIME.test(given) ? given : new Date(Date.parse(given) || 0).toISOString();
}
