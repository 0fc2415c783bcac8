import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { provideEditor } from '../../scripts/editor/provision.mjs';

/** The style sheet that the editor puts into every webview. */
export function defaultStyles() {
  const page = '../../../lib/vscode/out/vs/workbench/contrib/webview/browser/pre/index.html';
  const source = readFileSync(join(provideEditor()[1], page), 'utf8');
  return /defaultStyles\.textContent = `([^`]+)`/.exec(source)[1];
}
