/** Follows JSON text, piece by piece, far enough to tell when its brackets have all been closed. */
export class BracketDepth {
  /** How many more brackets have been opened than closed. */
  depth = 0;
  private isInString = false;
  private isEscaped = false;

  get isClosed(): boolean {
    return this.depth <= 0 && !this.isInString;
  }

  read(piece: string): void {
    for (let at = 0; at < piece.length; at++) {
      const char = piece[at];
      if (this.isEscaped) this.isEscaped = false;
      else if (char === '"') this.isInString = !this.isInString;
      else if (this.isInString) this.isEscaped = char === '\\';
      else if (char === '{' || char === '[') this.depth++;
      else if (char === '}' || char === ']') this.depth--;
    }
  }
}
