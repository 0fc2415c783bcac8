export const MODES = ['repair', 'observe'] as const;
export type Mode = (typeof MODES)[number];
