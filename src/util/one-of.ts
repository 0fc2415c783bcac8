type KeysOf<Union> = Union extends unknown ? keyof Union : never;

/** A union in which each case must lack the others' fields. Any field can then be read from it. */
export type OneOf<Union, Keys extends PropertyKey = KeysOf<Union>> = Union extends unknown
  ? Union & { readonly [key in Exclude<Keys, keyof Union>]?: undefined }
  : never;
