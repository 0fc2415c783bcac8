export function quoteForSh(text: string): string {
  const readsBetterInDouble = text.includes("'") && !/["$`\\!]/.test(text);
  return readsBetterInDouble ? `"${text}"` : `'${text.replaceAll("'", "'\\''")}'`;
}

/** PowerShell also ends a string at a typographic quote. */
export function quoteForPowerShell(text: string): string {
  return `'${text.replace(/['‘’‚‛]/g, '$&$&')}'`;
}
