/** A command cannot go on, for a reason that the user should read. */
export class UserError extends Error {}
