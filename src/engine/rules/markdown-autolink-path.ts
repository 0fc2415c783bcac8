import type { PathRule } from './rule';

const LINK = /\[([^[\]]+)\]\(https?:\/\/\1\)/g;

/** Chat training teaches models to link whatever looks like a domain, such as `notes.md`. */
export const markdownAutolinkPath: PathRule = {
  kind: 'markdown-autolink-path',
  reason: 'Removed a Markdown link that only repeats the file name.',
  sign: '](',
  repair(path) {
    const unlinked = path.includes('](') ? path.replace(LINK, '$1') : path;
    return unlinked === path ? undefined : unlinked;
  },
};
