import type { PathRule } from './rule';

const LINK = /\[([^[\]]+)\]\(https?:\/\/\1\)/g;

/** Unwraps file names such as `notes.md`, which models turn into links as if they were domains. */
export const markdownAutolinkPath: PathRule = {
  kind: 'markdown-autolink-path',
  reason: 'Removed a Markdown link that only repeats the file name.',
  sign: '](',
  repair(path) {
    const unlinked = path.includes('](') ? path.replace(LINK, '$1') : path;
    return unlinked === path ? undefined : unlinked;
  },
};
