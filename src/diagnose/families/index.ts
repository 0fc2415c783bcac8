import type { Family } from '../sign';
import { c } from './c';
import { containers } from './containers';
import { databases } from './databases';
import { dotnet } from './dotnet';
import { files } from './files';
import { git } from './git';
import { go } from './go';
import { java } from './java';
import { javascript } from './javascript';
import { javascriptChecks } from './javascript-checks';
import { network } from './network';
import { otherLanguages } from './other-languages';
import { python } from './python';
import { rust } from './rust';
import { shell } from './shell';
import { usage } from './usage';
import { windows } from './windows';

/** Where two signs of one rank are on one line, the earlier family's counts. So the general ones come last. */
export const FAMILIES: readonly Family[] = [
  windows,
  git,
  javascript,
  javascriptChecks,
  python,
  go,
  rust,
  java,
  dotnet,
  c,
  otherLanguages,
  containers,
  databases,
  shell,
  network,
  files,
  usage,
];
