import { afterAll, afterEach, beforeAll } from 'vitest';
import { startEndpoint } from '../../support/endpoint';
import { launchEditor } from './editor.mjs';

/** Gives a test file one editor, whose Copilot agent talks to a scripted endpoint through Toolmend. */
export function useEditor(optionsFor = (_endpoint) => ({})) {
  const suite = {};
  beforeAll(async () => {
    suite.endpoint = await startEndpoint();
    const groups = [{ name: 'Mock', vendor: 'toolmend', url: suite.endpoint.url }];
    suite.editor = await launchEditor({ groups, ...optionsFor(suite.endpoint) });
    await suite.editor.wakeCopilot();
  });
  afterEach(async ({ task }) => {
    if (task.result?.state === 'fail')
      await suite.editor.screenshot(`failed-${task.name.replace(/\W+/g, '-').slice(0, 60)}`);
  });
  afterAll(async () => {
    await suite.editor?.close();
    suite.endpoint?.close();
  });
  return suite;
}
