import { addIfNew } from '../../../util/groups';
import type { LintRule } from '../rule';

export const duplicateName: LintRule = {
  id: 'duplicate-name',
  *list(tools) {
    const seen = new Set<string>();
    for (const tool of tools) {
      if (tool.name === undefined || addIfNew(seen, tool.name)) continue;
      yield {
        tool,
        keys: ['name'],
        message: 'Another tool has the same name.',
        fix: 'Rename one of them.',
        isContradiction: true,
      };
    }
  },
};
