// Keeps hold of one place in a document while it is edited, closed and opened again.
import * as vscode from "vscode";

export class Bookmark {
  /** False once the marked character has been deleted or replaced. `offset` is then only where it was. */
  isIntact = true;
  offset: number;
  private readonly column: number;
  /** The marked line without its indentation, how many lines read the same, and which of them it is. */
  private readonly line: { text: string; copies: number; copy: number };

  constructor(document: vscode.TextDocument, position: vscode.Position) {
    const { text, firstNonWhitespaceCharacterIndex } = document.lineAt(position.line);
    const copies = linesThatRead(text.trim(), document);
    this.offset = document.offsetAt(position);
    this.column = Math.max(0, position.character - firstNonWhitespaceCharacterIndex);
    this.line = { text: text.trim(), copies: copies.length, copy: copies.indexOf(position.line) };
  }

  follow(changes: readonly vscode.TextDocumentContentChangeEvent[]): void {
    for (const { rangeOffset, rangeLength, text } of changes) {
      if (rangeOffset + rangeLength <= this.offset) {
        this.offset += text.length - rangeLength;
      } else if (rangeOffset <= this.offset) {
        this.offset = Math.min(this.offset, rangeOffset + text.length);
        this.isIntact = false;
      }
    }
  }

  /** Finds a lost line again after an undo, a move or a reload. With a copy more or fewer, there is no telling which. */
  recover(document: vscode.TextDocument): void {
    if (this.isIntact) return;
    const copies = linesThatRead(this.line.text, document);
    if (copies.length !== this.line.copies) return;
    const { range, firstNonWhitespaceCharacterIndex } = document.lineAt(copies[this.line.copy]);
    this.offset = document.offsetAt(range.start) + firstNonWhitespaceCharacterIndex + this.column;
    this.isIntact = true;
  }
}

function linesThatRead(text: string, document: vscode.TextDocument): number[] {
  const found = [];
  for (let line = 0; line < document.lineCount; line++) {
    if (document.lineAt(line).text.trim() === text) found.push(line);
  }
  return found;
}
