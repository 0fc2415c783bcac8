import { LRUCache } from 'lru-cache';
import { commandOf, type Summary } from '../../model/summary';
import { hasRole, stepsOf, type Step } from '../script';

/** Programs that only prepare for the next one or format its output. */
const INCIDENTAL =
  /^(?:cd|pushd|popd|pwd|echo|printf|true|:|export|set|source|\.|sleep|Set-Location)$/;

/** Caches parsed commands, since neighbouring failures are compared with the same later calls. */
const parsed = new LRUCache<string, readonly Step[]>({
  max: 200,
  memoMethod: (command) => stepsOf(command),
});

/** Returns the programs that do a command's work, or none if the call is not a command. */
export function mainStepsOf(call: Summary): Step[] {
  return allStepsOf(call).filter(({ program }) => !INCIDENTAL.test(program));
}

export function allStepsOf(call: Summary): readonly Step[] {
  const command = commandOf(call);
  return command === undefined ? [] : parsed.memo(command);
}

/** The programs of a failed command that may be the one that failed. */
export function culpritsOf(call: Summary): readonly Step[] {
  const { subject, errorLine = '' } = call;
  const main = mainStepsOf(call);
  const leading = main.filter((it) => !it.isFilter);
  const candidates = [
    main.filter(
      ({ words }) =>
        subject !== undefined && words.some((it) => it === subject || it.endsWith(`=${subject}`)),
    ),
    main.filter(({ program }) => errorLine.startsWith(`${program}: `)),
    leading.filter((it) => !hasRole(it, 'readers')),
    leading,
  ];
  return candidates.find((it) => it.length > 0) ?? allStepsOf(call);
}

/** Whether a step is destructive, so that a similar path must not be suggested for it. */
export function destroys({ line }: Step): boolean {
  return /^(?:rm|rmdir|mv|unlink|shred|truncate|del|rd|(?:Remove|Move)-Item|git (?:rm|mv|restore|checkout|clean))(?= |$)/i.test(
    line,
  );
}

/** Whether a command does its work on another machine or in a container. */
export function isRemote(call: Summary): boolean {
  return /(?:^|[\s;&|(])(?:ssh |wsl |(?:docker|podman|kubectl)[ -][^;&|]{0,200}?\b(?:exec|run) )/.test(
    commandOf(call) ?? '',
  );
}
