import { pathOf } from '../../tools/edits';
import { asList, asObject, asText } from '../../util/fields';
import type { JsonObject } from '../../util/json';

const MAX_FILES = 50;

export interface ListedRead {
  readonly path: string;
  /** True if the call gives more than the path, such as a range of lines. */
  readonly isPart: boolean;
  /** Returns this file's part of the result. */
  text(): string;
}

/** Splits a multi-file read from Cline or Roo Code, which put each file's name before its text. */
export function listedReads({ files, args }: JsonObject, result: string): ListedRead[] {
  const listed = asList(files ?? asObject(args).file).slice(0, MAX_FILES);
  const paths = listed.map((it) => pathOf(it) ?? asText(it));
  const startsOf = (path: string): number[] =>
    [`==> ${path} <==\n`, `<file><path>${path}</path>\n`, `File: ${path}\n`]
      .map((heading) => result.indexOf(heading))
      .filter((at) => at >= 0);
  return paths.map((path, at) => ({
    path,
    isPart: Object.values(asObject(listed[at])).filter(Boolean).length > 1,
    text() {
      const [start] = startsOf(path);
      if (start === undefined) return paths.length === 1 ? result : '';
      const end = Math.min(
        ...paths.flatMap(startsOf).filter((it) => it > start),
        result.length + 1,
      );
      return result.slice(result.indexOf('\n', start) + 1, end - 1);
    },
  }));
}
