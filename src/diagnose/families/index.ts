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

/** All families, the general ones last. The earlier family wins a tie between signs on one line. */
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
