// Opens an editor with Toolmend and its demo, in a profile of its own.
import {
  downloadAndUnzipVSCode,
  resolveCliPathFromVSCodeExecutablePath,
} from '@vscode/test-electron';
import { randomBytes } from 'node:crypto';
import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { installVsix, startCodeServer } from './editor/code-server.mjs';
import { addExtension, createProfile, writeFile } from './editor/profile.mjs';
import { cache } from './editor/provision.mjs';
import { main, root, run, vsixFile } from './run.mjs';

async function findDesktopEditor() {
  const hasDisplay =
    process.platform !== 'linux' || process.env.DISPLAY || process.env.WAYLAND_DISPLAY;
  if (!hasDisplay) return undefined;
  try {
    return await downloadAndUnzipVSCode({ cachePath: join(cache, 'desktop') });
  } catch (error) {
    console.log(`Desktop VS Code could not be fetched (${error.message}). Using code-server.`);
    return undefined;
  }
}

function openDesktop(executable, profile) {
  const env = { ...process.env, TOOLMEND_HOME: profile.toolmendHome };
  // Set in VS Code's own terminal, where it would turn the editor into a plain Node.
  delete env.ELECTRON_RUN_AS_NODE;
  const flags = [...profile.flags, ...(process.getuid?.() === 0 ? ['--no-sandbox'] : [])];
  const install = [
    resolveCliPathFromVSCodeExecutablePath(executable),
    ...flags,
    '--install-extension',
    vsixFile,
    '--force',
  ];
  // The Windows command is a batch file, which only a shell can run.
  const shell = process.platform === 'win32';
  const [cli, ...args] = install.map((part) => (shell ? `"${part}"` : part));
  run(cli, args, { env, shell });
  run(executable, [...flags, '--disable-workspace-trust', profile.workspace], { env });
}

async function serve(profile) {
  const password = randomBytes(12).toString('base64url');
  // The terminal of another VS Code sets variables that would hand the command over to it.
  const env = Object.fromEntries(
    Object.entries(process.env).filter(
      ([name]) => !/^(VSCODE_|CODE_SERVER_|HASHED_PASSWORD$|PORT$)/.test(name),
    ),
  );
  installVsix(profile, env);
  const { url } = await startCodeServer(profile, { password, env });
  console.log(`\nOpen ${url}\nPassword: ${password}\n\nPress Ctrl+C to stop.`);
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => process.exit(0));
}

await main(async () => {
  run('npm', ['run', '--silent', 'package'], { cwd: root });
  const profile = createProfile(join(root, '.editor-profile'));
  const settings = join(profile.userData, 'User/settings.json');
  if (!existsSync(settings))
    writeFile(settings, {
      'workbench.startupEditor': 'none',
      // The demo's folder lies inside the checkout.
      'git.openRepositoryInParentFolders': 'never',
    });
  addExtension(profile, 'demo-launcher', join(root, 'scripts/editor/demo-launcher.cjs'));
  rmSync(join(profile.extensions, '../demo-shown'), { force: true });
  const desktop = await findDesktopEditor();
  if (desktop) openDesktop(desktop, profile);
  else await serve(profile);
});
