import { asObject } from '../../../util/fields';
import { isList, type JsonObject } from '../../../util/json';
import { formatCount } from '../../../util/text';
import type { LintRule } from '../rule';
import { levelOf } from '../subschemas';

const LIMITS = [
  ['codex', 'bytes', 5000, 'rewritten'],
  ['moonshot', 'levels', 30, 'request-fails'],
  ['moonshot', 'fields', 3000, 'request-fails'],
  ['moonshot', 'enum values', 1000, 'request-fails'],
  ['openai-strict', 'levels', 10, 'request-fails'],
  ['openai-strict', 'fields', 5000, 'request-fails'],
  ['openai-strict', 'enum values', 1000, 'request-fails'],
] as const;

// Sources: over 5,000 bytes, Codex shortens it (openai/codex, `codex-rs/tools/src/json_schema/`);
// Moonshot (MoonshotAI/walle); OpenAI's strict mode (JsonSchemaValidator.kt).
export const schemaSize: LintRule = {
  id: 'schema-size',
  *root(root, { subschemas }) {
    const sum = (count: (schema: JsonObject) => number): number =>
      subschemas.reduce((total, { schema }) => total + count(schema), 0);
    const sizes = {
      bytes: Buffer.byteLength(JSON.stringify(root)),
      levels: Math.max(...subschemas.map(levelOf)),
      fields: sum(({ properties }) => Object.keys(asObject(properties)).length),
      'enum values': sum((it) => (isList(it.enum) ? it.enum.length : 0)),
    };
    for (const [target, unit, limit, effect] of LIMITS) {
      if (sizes[unit] <= limit) continue;
      yield {
        message: `The schema has more than ${formatCount(limit)} ${unit}.`,
        fix: 'Make it smaller, or split the tool.',
        rejectedBy: { [target]: effect },
      };
    }
  },
};
