import { join } from 'node:path';
import { runOffline } from '../../scripts/editor/offline.mjs';
import { provideChromium, provideEditor } from '../../scripts/editor/provision.mjs';
import { root, run } from '../../scripts/run.mjs';

run('npm', ['run', '--silent', 'package'], { cwd: root, stdio: 'pipe' });
provideEditor();
provideChromium();
runOffline([process.execPath, join(root, 'bench/activation-in-editor.mjs')]);
