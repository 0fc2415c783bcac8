/** Whether every API accepts this tool name. Strict servers reject a history with any other. */
export function isLegalName(name: string): boolean {
  return /^[\w-]{1,128}$/.test(name);
}

export function legalName(name: string): string {
  return isLegalName(name) ? name : name.replace(/[^\w-]/g, '_').slice(0, 64) || 'unnamed';
}
