import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { chromium } from 'playwright-core';
import { installVsix, startCodeServer } from '../../../scripts/editor/code-server.mjs';
import { addExtension, createProfile, writeFile } from '../../../scripts/editor/profile.mjs';
import { cache, provideChromium } from '../../../scripts/editor/provision.mjs';
import { until } from './until.mjs';
import { windowOf } from './window.mjs';

export const findNotes = {
  name: 'find_notes',
  inputSchema: {
    type: 'object',
    properties: {
      tags: { type: 'array', items: { type: 'string' } },
      folder: { type: 'string' },
      query: { type: 'string' },
      limit: { type: 'integer', maximum: 50 },
    },
    required: ['tags'],
  },
};

function addProbe(profile) {
  const { name } = findNotes;
  const tool = { ...findNotes, displayName: name, modelDescription: name, toolReferenceName: name };
  addExtension(profile, 'probe', join(import.meta.dirname, 'probe.cjs'), {
    // The stand-in for a desktop window's bridge passes system messages on.
    enabledApiProposals: ['languageModelSystem'],
    capabilities: { agentsWindow: { supported: true } },
    contributes: {
      languageModelTools: [{ ...tool, canBeReferencedInPrompt: true, tags: ['probe'] }],
      chatParticipants: [{ id: 'probe.participant', name: 'probe', description: 'Probe' }],
    },
  });
}

/** A toast can come at any moment, and covers the chat's input. Tests use the list of notifications. */
function letClicksThroughToasts() {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(
    '.notifications-toasts, .notifications-toasts * { pointer-events: none !important; }',
  );
  document.adoptedStyleSheets.push(sheet);
}

/** The real editor with Copilot Chat, signed out, and the packaged VSIX, in headless Chromium. */
export async function launchEditor({ settings = {}, prepare } = {}) {
  const root = mkdtempSync(join(tmpdir(), 'toolmend-'));
  const profile = createProfile(root);
  const [home, probeFile] = [join(root, 'home'), join(root, 'probe')];
  mkdirSync(home);
  writeFile(join(profile.userData, 'User/settings.json'), {
    'workbench.startupEditor': 'none',
    'window.dialogStyle': 'custom',
    // Drawn without a graphics card, animations take much of the time.
    'workbench.reduceMotion': 'on',
    'editor.cursorBlinking': 'solid',
    ...settings,
  });
  addProbe(profile);
  await prepare?.({ ...profile, home });
  const env = {
    PATH: process.env.PATH,
    HOME: home,
    PROBE_FILE: probeFile,
    NODE_COMPILE_CACHE: join(cache, 'compiled'),
  };
  installVsix(profile, env);
  let server = await startCodeServer(profile, { env });
  const browser = await chromium.launchPersistentContext(join(root, 'browser'), {
    executablePath: provideChromium(),
    args: ['--disable-gpu'],
    viewport: { width: 1440, height: 900 },
    extraHTTPHeaders: { 'accept-encoding': 'identity' },
    permissions: ['clipboard-read', 'clipboard-write'],
  });
  await browser.addInitScript(letClicksThroughToasts);
  const windowOn = (page, folder, payload = {}) => {
    const query = new URLSearchParams({ folder, payload: JSON.stringify(Object.entries(payload)) });
    return windowOf(page, `${server.url}/?${query}`, probeFile);
  };
  const window = windowOn(browser.pages()[0], profile.workspace);
  await window.reload();
  // The window reads some manifest entries, such as welcome texts, only when it is idle. If an
  // extension is enabled before that, as Copilot Chat is when it wakes, it reads that one's alone.
  const hasStarted = () =>
    performance.getEntriesByName('code/didCreateWorkbenchContributions/3').length > 0;
  await until('the window to start', () => window.page.evaluate(hasStarted), 120);

  return {
    ...profile,
    ...window,
    home,
    /** `payload` has the editor's options for the window. */
    async openWindow(folder, payload) {
      const other = windowOn(await browser.newPage(), folder, payload);
      await other.reload();
      return other;
    },
    /** Ends all of the editor's processes, and starts it again at the same address. */
    async restart(meanwhile) {
      await window.page.goto('about:blank');
      await server.stop();
      await meanwhile?.();
      server = await startCodeServer(profile, { env, port: new URL(server.url).port });
      await window.reload();
    },
    async close() {
      await browser.close();
      await server.stop();
      rmSync(root, { recursive: true, force: true, maxRetries: 5 });
    },
  };
}
