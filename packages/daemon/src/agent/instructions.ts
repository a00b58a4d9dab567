// Finds and reads AGENTS.md and its kin. A project's files load only when its folder is trusted.
import { existsSync, readdirSync, realpathSync } from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';
import { messageOf, OrcaError } from '@orca/protocol/errors';
import { isInside } from '../config/files.ts';
import { readTextFile } from '../config/text-file.ts';
import { absolutePath } from '../workspace/paths.ts';
import { isFolder, type Place } from '../workspace/root.ts';
import { Memory } from './memory.ts';

const MAX_BYTES = 256 * 1024;
/** At one time, with includes. */
const MAX_FILES = 500;
const MAX_NAMED = 10;

/** In order of preference. Spellings are listed, since reading a large folder to compare names is slow. */
const FILE_NAMES = ['AGENTS', 'CLAUDE'].flatMap((stem) => {
  const lower = stem.toLowerCase();
  return [`${stem}.md`, `${lower}.md`, `${stem[0]}${lower.slice(1)}.md`, `${stem}.MD`];
});

/** A code block is matched too, so that it is passed over: `@include` is also Sass. */
const CODE_OR_INCLUDE =
  /^[ \t]*(`{3,}(?!.*`)|~{3,})[\s\S]*?(?:^[ \t]*\1|(?![\s\S]))|^[ \t]*@(?:include[ \t]+(.+?)|(\S+\.md))[ \t]*$/gm;

export interface Instruction {
  path: string;
  text: string;
}

export interface InstructionOptions {
  place: Place;
  home: string;
  trusted: boolean;
  /** Files that rules keep from the model, which an include must not bring in. */
  isUnreadable(path: string): boolean;
  mask(text: string): string;
  warn(message: string): void;
}

export class Instructions {
  readonly memory: Memory;
  readonly #visited = new Set<string>();
  #reportedSkipped = false;
  #filesRead = 0;

  constructor(
    private readonly options: InstructionOptions,
    private readonly project = options.place.workspace,
  ) {
    this.memory = new Memory(options.home, project, options.mask);
  }

  /** A child gets its parent's standing instructions and memory, and finds nested ones by itself. */
  forChild(place: Place, warn: (message: string) => void): Instructions {
    const child = new Instructions({ ...this.options, place, warn }, this.project);
    child.#unvisitedFiles(place.cwd);
    child.#reportedSkipped = true;
    return child;
  }

  /** The user's file, the project's, its rules, then those on the way down to the starting folder. */
  atStart(): Instruction[] {
    const { home, place } = this.options;
    const own = fileIn(home).flatMap((file) => this.#read(file, '/'));
    const settings = join(place.workspace, '.orca');
    const isProjects = settings !== home;
    const files = [
      ...this.#unvisitedFiles(place.workspace),
      ...(isProjects ? markdownIn(join(settings, 'rules')) : []),
      ...this.#unvisitedFiles(place.cwd),
    ];
    const config = join(settings, 'config.toml');
    return [...own, ...this.#load(files, isProjects && existsSync(config) ? [config] : [])];
  }

  /** The files that govern a folder and have not been looked at yet. A bad one does not end the turn. */
  governing(folder: string): Instruction[] {
    this.#filesRead = 0;
    return this.#unvisitedFiles(folder).flatMap((file) => {
      try {
        return this.#load([file], []);
      } catch (error) {
        this.options.warn(`Skipped the instructions in ${file}. ${messageOf(error)}`);
        return [];
      }
    });
  }

  #unvisitedFiles(folder: string): string[] {
    const { workspace } = this.options.place;
    if (this.#visited.has(folder) || !isInside(workspace, folder)) return [];
    this.#visited.add(folder);
    // A dependency's instructions are not the project's.
    const isDependency = relative(workspace, folder).split('/').includes('node_modules');
    return [...this.#unvisitedFiles(dirname(folder)), ...(isDependency ? [] : fileIn(folder))];
  }

  #load(files: string[], alsoSkipped: string[]): Instruction[] {
    const { trusted, place, warn } = this.options;
    if (trusted) return files.flatMap((file) => this.#read(file, place.workspace));
    const all = [...files, ...alsoSkipped];
    const skipped = all.slice(0, MAX_NAMED).map((file) => relative(place.workspace, file));
    if (all.length > MAX_NAMED) skipped.push(`and ${all.length - MAX_NAMED} more`);
    if (skipped.length > 0 && !this.#reportedSkipped) {
      this.#reportedSkipped = true;
      warn(`Skipped ${skipped.join(', ')}: this folder is not trusted. Run \`orca trust\`, or pass --trust.`);
    }
    return [];
  }

  #read(path: string, root: string): Instruction[] {
    const text = this.#expand(path, root, new Set())?.trim();
    if (text && Buffer.byteLength(text) > MAX_BYTES) {
      throw new OrcaError(`${path} and its includes are larger than ${MAX_BYTES / 1024} KiB. Shorten them.`);
    }
    return text ? [{ path, text: this.options.mask(text) }] : [];
  }

  /** Inlines `@include PATH` lines, and Claude Code's `@PATH.md`. Each file is inlined once, and a line that fails stays. */
  #expand(path: string, root: string, inlined: Set<string>): string | undefined {
    if (++this.#filesRead > MAX_FILES)
      throw new OrcaError(
        `With ${path}, there are over ${MAX_FILES} files of instructions. Join or remove some.`,
      );
    const real = existsSync(path) ? realpathSync.native(path) : undefined;
    const problem = this.#problemWith(real, root);
    if (problem) this.options.warn(`Skipped the instructions in ${path}: ${problem}.`);
    if (problem || !real) return undefined;
    if (inlined.has(real)) return '';
    inlined.add(real);
    const text = readTextFile(real, { maxBytes: MAX_BYTES });
    if (text && /[\ufffd\0]/.test(text))
      this.options.warn(`Some characters in ${path} cannot be read. Save it as UTF-8.`);
    const from = { cwd: dirname(path), userHome: this.options.place.userHome };
    return text?.replace(CODE_OR_INCLUDE, (whole, fence?: string, included?: string, imported?: string) => {
      if (fence) return whole;
      const file = resolve(absolutePath(included ?? imported ?? '', from));
      return this.#expand(file, root, inlined)?.trimEnd() ?? whole;
    });
  }

  #problemWith(real: string | undefined, root: string): string | undefined {
    if (!real) return 'there is no such file';
    if (!isInside(root, real)) return 'it leads outside the workspace';
    if (root !== '/' && this.options.isUnreadable(real)) {
      return 'a rule keeps it from the model';
    }
    return undefined;
  }
}

export const hasInstructions = (folder: string): boolean => fileIn(folder).length > 0;

function fileIn(folder: string): string[] {
  const name = FILE_NAMES.find((name) => existsSync(join(folder, name)));
  return name ? [join(folder, name)] : [];
}

function markdownIn(folder: string): string[] {
  const names = isFolder(folder) ? readdirSync(folder) : [];
  return names
    .filter((name) => /\.md$/i.test(name))
    .sort()
    .map((name) => join(folder, name));
}
