import type { LintRule } from '../rule';

// Sources: Moonshot (MoonshotAI/kimi-code#2661); Anthropic's strict mode (its schema rules).
export const typeBesideAnyOf: LintRule = {
  id: 'type-beside-any-of',
  *subschema({ schema, parent }) {
    if (!parent || schema.type === undefined || schema.anyOf === undefined) return;
    yield {
      keys: ['type'],
      message: '"type" stands beside "anyOf".',
      fix: 'Move it into each branch.',
      rejectedBy: { moonshot: 'request-fails', 'anthropic-strict': 'request-fails' },
    };
  },
};
