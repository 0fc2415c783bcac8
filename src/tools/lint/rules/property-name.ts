import { asObject } from '../../../util/fields';
import type { LintRule } from '../rule';

// Sources: Anthropic (beautyfree/appstore-connect-mcp#2); Claude Code drops the tool
// (princejain756/canimcp, `src/corpus.json`).
export const propertyName: LintRule = {
  id: 'property-name',
  *root({ properties }) {
    for (const name of Object.keys(asObject(properties))) {
      if (/^[\w.-]{1,64}$/.test(name)) continue;
      yield {
        keys: ['properties', name],
        message: 'A top-level field\'s name is not 1 to 64 letters, digits, "_", "." or "-".',
        fix: 'Rename the field.',
        rejectedBy: { anthropic: 'request-fails', 'claude-code': 'tool-dropped' },
      };
    }
  },
};
