export interface OwnedText<T> {
  readonly owner: T;
  readonly text: string;
}

/**
 * Tracks which block each piece of text came from, since the guard may release text after the next
 * block has begun.
 */
export class TextOwners<T> {
  /** The earlier blocks that have text held, and the latest one. */
  private held: { readonly owner: T; text: string }[] = [];

  begin(owner: T, text = ''): void {
    this.held = [...this.held.filter((it) => it.text !== ''), { owner, text }];
  }

  /** Adds text to the latest block, as the server sent it. */
  add(text: string): void {
    const latest = this.held.at(-1);
    if (latest) latest.text += text;
  }

  /** Forgets the closed blocks, so that any text they still hold goes to the next block. */
  clear(): void {
    this.held = [];
  }

  get isEmpty(): boolean {
    return this.held.length === 0;
  }

  get holdsEarlierText(): boolean {
    return this.held.length > 1;
  }

  /**
   * Splits released text among its blocks. Changed text goes to the latest block, if there is one.
   */
  split(passed: string): OwnedText<T>[] {
    const parts: OwnedText<T>[] = [];
    let rest = passed;
    for (let first; rest !== '' && (first = this.held[0]);) {
      const isLatest = this.held.length === 1;
      const isPart = first.text.startsWith(rest);
      const text = isPart || isLatest ? rest : rest.startsWith(first.text) ? first.text : '';
      if (text !== '') parts.push({ owner: first.owner, text });
      first.text = isPart ? first.text.slice(text.length) : '';
      rest = rest.slice(text.length);
      if (!isLatest && first.text === '') this.held.shift();
    }
    return parts;
  }
}
