import { asText } from '../../../util/fields';
import { shorten } from '../../../util/text';
import type { LintRule } from '../rule';

export const sameDescription: LintRule = {
  id: 'same-description',
  *list(tools) {
    const owners = new Map<string, string | undefined>();
    for (const tool of tools) {
      const description = asText(tool.fields.description).trim().replace(/\s+/g, ' ').toLowerCase();
      const other = owners.get(description);
      if (description !== '' && other === undefined) owners.set(description, tool.name);
      if (other === undefined || other === tool.name) continue;
      yield {
        tool,
        keys: ['description'],
        message: `Its description is the same as that of ${shorten(other, 100)}, so a model has only the names to choose by.`,
        fix: 'Say in each description when to use that tool.',
      };
    }
  },
};
