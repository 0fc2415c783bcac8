import { asText } from '../../util/fields';

/** Removes the suffix that Copilot Chat adds to make a model's call ids unique. */
export function withoutSuffix(id: unknown): string {
  return asText(id).replace(/__vscode-\d+$/, '');
}
