import { join } from 'node:path';
import { writeFile } from '../../../scripts/editor/profile.mjs';

/** An extension's package.json whose tool has a list without `items`. Gives its path. */
export function writeManifest({ workspace }) {
  const path = join(workspace, 'package.json');
  const inputSchema = { type: 'object', properties: { tags: { type: 'array' } } };
  const tool = { name: 'my_tool', displayName: 'Mine', modelDescription: 'Mine.', inputSchema };
  writeFile(path, { name: 'mine', contributes: { languageModelTools: [tool] } });
  return path;
}

export const lintCodes = (editor, path) =>
  editor.evaluate(
    (vscode, _, file) =>
      vscode.languages
        .getDiagnostics(vscode.Uri.file(file))
        .filter(({ source }) => source === 'Toolmend')
        .map(({ code }) => code),
    path,
  );
