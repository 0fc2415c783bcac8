import { asObject, asText } from '../../../util/fields';
import type { LintRule } from '../rule';

// Sources: Gemini (google-gemini/gemini-cli#13326); outside `$defs` (MoonshotAI/walle), or as a
// name (pydantic/logfire#2191): Moonshot; `type` beside it: Moonshot (MoonshotAI/walle); anything
// beside it: OpenAI's strict mode, by reports of its error.
export const reference: LintRule = {
  id: 'reference',
  *subschema({ schema, parent, target }) {
    const { $ref, properties } = schema;
    if (Object.hasOwn(asObject(properties), '$ref')) {
      yield {
        keys: ['properties', '$ref'],
        message: 'A field is named "$ref".',
        fix: 'Rename it.',
        rejectedBy: { moonshot: 'request-fails' },
      };
    }
    if (target === undefined) return;
    const failsMoonshot = !/^#(?:$|\/\$defs\/)/.test(asText($ref));
    yield {
      keys: ['$ref'],
      message: `The schema has a "$ref"${failsMoonshot ? ', to a place outside "$defs"' : ''}.`,
      fix: 'Put the definition in its place.',
      rejectedBy: { gemini: 'request-fails', ...(failsMoonshot && { moonshot: 'request-fails' }) },
    };
    if (!parent || Object.keys(schema).length === 1) return;
    yield {
      keys: ['$ref'],
      message: 'Other keywords stand beside "$ref".',
      fix: 'Move them into the definition.',
      rejectedBy: {
        ...(schema.type !== undefined && { moonshot: 'request-fails' }),
        'openai-strict': 'request-fails',
      },
    };
  },
};
