// Every process of an unconfined runner inherits its mark, by which it is found if the runner dies. A file for each
// mark tells the next daemon what to look for. No pid is kept, so none that was reused can be hit.
import { hash, randomUUID } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, unlinkSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { homePaths } from '@orca/protocol/home';

export class Mark {
  private constructor(private readonly file: string) {}

  static create(home: string): Mark {
    const file = `${homePaths(home).marks}/${randomUUID()}`;
    try {
      // Not recursive: a home that the user has removed must not come back.
      if (!existsSync(dirname(file))) mkdirSync(dirname(file));
      writeFileSync(file, '');
    } catch {
      // Commands must run on a full disk too, and this daemon knows the mark without its file.
    }
    return new Mark(file);
  }

  static leftIn(home: string): Mark[] {
    const { marks } = homePaths(home);
    return existsSync(marks) ? readdirSync(marks).map((name) => new Mark(`${marks}/${name}`)) : [];
  }

  /** From the whole path, so that the daemon of a copied home ends nothing of the original's. */
  get text(): string {
    return `${hash('sha256', this.file).slice(0, 16)}.`;
  }

  remove(): void {
    try {
      unlinkSync(this.file);
    } catch {
      // The next daemon then looks for it in vain.
    }
  }
}
