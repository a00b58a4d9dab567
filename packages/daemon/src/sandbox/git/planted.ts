// Takes out of a git folder whatever a command put there for git to run or follow later, outside the sandbox.
import fs from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { inspect } from '../view/reveal.ts';
import { type ConfigEntry, configText, type HostGit } from './host-git.ts';
import { isBuiltInStrategy } from './risks.ts';

const SENSITIVE =
  /(^|\/)(HEAD|config|config\.worktree|commondir|git-rebase-todo|rebase-merge\/strategy|sequencer\/opts|objects\/info\/(http-)?alternates|(hooks|remotes|branches)\/.+)$/i;
/** A branch may have any name, so nothing under these is sensitive but a symlink. */
const REFS = /^(refs|logs)\//;
const BULK = /^(?!modules\/)(.+\/)?objects\/[0-9a-f]{2}$/;
const WORK_TREE = /^worktrees\/[^/]+$/;
/** Where a git folder keeps those of its submodules and work trees. */
const NESTED = /^(modules|worktrees)(\/|$)/;
const MAX_BYTES = 4 * 1024 * 1024;

const PLAIN_VALUE =
  /^(core\.(repositoryformatversion|filemode|logallrefupdates|ignorecase|precomposeunicode|symlinks|autocrlf)|extensions\.(objectformat|refstorage)|user\.(name|email)|(commit|tag)\.gpgsign|branch\..+\.(merge|rebase|description)|remote\..+\.fetch)$/;

/** The folder that a file lies in: a work tree's git folder, or one on the way to a nested git folder. */
type Place = 'workTree' | 'between';

type Entry = { link: string } | { bytes: Buffer; mode: number; place?: Place };

/** By path within the git folder. */
export type GitSnapshot = Map<string, Entry>;

/** `isOpen` says whether a command can change a path. */
export async function snapshot(
  root: string,
  isOpen: (path: string) => boolean,
  before: GitSnapshot = new Map(),
): Promise<GitSnapshot> {
  const found: GitSnapshot = new Map();
  // A folder above a submodule is none, or it would pass that one off as its own refs.
  const isSubmodule = (folder: string) =>
    before.has(`${folder}/HEAD`) ||
    (['HEAD', 'objects', 'refs'].every((name) => inspect(join(root, folder, name))) &&
      ![...before.keys()].some((name) => name.startsWith(`${folder}/`)));
  // Submodules and work trees may have any name, such as `hooks`, so `within` starts anew in their git folders.
  const folders = [{ folder: '', within: '' }];
  for (const { folder, within } of folders) {
    const list = () => fs.readdir(join(root, folder), { withFileTypes: true });
    // A command could close a folder to this search, and open it again later.
    const entries = await list()
      .catch(() => fs.chmod(join(root, folder), 0o700).then(list))
      .catch(() => []);
    const isWorkTree = WORK_TREE.test(within);
    const isGitFolder = isWorkTree || (within.startsWith('modules/') && isSubmodule(folder));
    const place = isWorkTree ? 'workTree' : !isGitFolder && NESTED.test(within) ? 'between' : undefined;
    for (const entry of entries) {
      const name = join(folder, entry.name);
      const inner = isGitFolder ? entry.name : join(within, entry.name);
      const path = join(root, name);
      const isSensitive = SENSITIVE.test(inner) && !REFS.test(inner);
      if ((!isSensitive && entry.isFile()) || !isOpen(path)) continue;
      if (entry.isSymbolicLink()) found.set(name, { link: await fs.readlink(path) });
      else if (!entry.isDirectory()) found.set(name, await readEntry(path, place));
      else if (!BULK.test(inner)) folders.push({ folder: name, within: inner });
    }
  }
  return found;
}

async function readEntry(path: string, place?: Place): Promise<Entry> {
  const stats = inspect(path);
  const bytes =
    stats?.isFile() && stats.size <= MAX_BYTES ? await fs.readFile(path).catch(() => undefined) : undefined;
  return bytes && stats
    ? { bytes, mode: Number(stats.mode) & 0o777, place }
    : { link: `unreadable ${stats?.ino}` };
}

function isSame(a: Entry | undefined, b: Entry | undefined): boolean {
  if (!a || !b) return a === b;
  return 'link' in a
    ? 'link' in b && a.link === b.link
    : 'bytes' in b && a.bytes.equals(b.bytes) && a.mode === b.mode;
}

export interface Inspection {
  root: string;
  before: GitSnapshot;
  isOpen(path: string): boolean;
  git: HostGit;
  /** What is taken out is kept here, in case it was the user's own. */
  quarantine: string;
}

/** Returns the names of the files that were put back as they were. */
export async function removePlanted({
  root,
  before,
  isOpen,
  git,
  quarantine,
}: Inspection): Promise<string[]> {
  const after = await snapshot(root, isOpen, before);
  const undone: string[] = [];
  for (const name of new Set([...after.keys(), ...before.keys()])) {
    const [old, now] = [before.get(name), after.get(name)];
    const path = join(root, name);
    const isExpected = now ? await isHarmless(name, old, now, git) : isGoneForGood(path);
    if (isSame(old, now) || isExpected) continue;
    undone.push(name);
    await fs.chmod(dirname(path), 0o755).catch(() => {});
    if (now && 'bytes' in now) {
      await fs.mkdir(dirname(join(quarantine, name)), { recursive: true });
      await fs.writeFile(join(quarantine, name), now.bytes);
    }
    await fs.rm(path, { force: true, recursive: true });
    const restored = old ?? (now && 'bytes' in now ? await harmlessPart(name, now.bytes, git) : undefined);
    if (restored && 'link' in restored) await fs.symlink(restored.link, path);
    else if (restored)
      await fs.writeFile(path, restored.bytes, { flag: 'wx' }).then(() => fs.chmod(path, restored.mode));
  }
  return undone;
}

/** With its folder, as when a rebase ends or a work tree is removed. */
const isGoneForGood = (path: string): boolean =>
  /^(git-rebase-todo|strategy|opts)$/.test(basename(path)) || !inspect(dirname(path))?.isDirectory();

async function isHarmless(name: string, old: Entry | undefined, now: Entry, git: HostGit): Promise<boolean> {
  if ('link' in now) return false;
  if (isSame(old, now) || /hooks\/[\w-]+\.sample$/.test(name)) return true;
  // It would make a git folder of one that was not searched as such.
  if (basename(name) === 'HEAD' && now.place === 'between') return false;
  const text = now.bytes.toString();
  const oldText = old && 'bytes' in old ? old.bytes : Buffer.alloc(0);
  // Without a valid HEAD, git would look for a repository among the workspace's own files.
  // The sequencer's is where `--abort` takes a cherry-pick or revert of several commits back to.
  if (/(^|\/)(HEAD|sequencer\/head)$/.test(name))
    return /^(ref: refs\/\S+|[0-9a-f]{40}|[0-9a-f]{64})\n?$/.test(text);
  if (basename(name) === 'commondir') return now.place === 'workTree' && text === '../..\n';
  if (basename(name) === 'git-rebase-todo')
    return (text.match(/^\s*(x|exec)\s.*/gm) ?? []).every((line) => oldText.includes(line));
  // `--continue` runs the strategy that these name.
  if (basename(name) === 'strategy') return isBuiltInStrategy(text.trim());
  if (basename(name) === 'opts')
    return !!(await git.parse(now.bytes))?.every(
      ([key, value]) => key !== 'options.strategy' || isBuiltInStrategy(value),
    );
  if (basename(name) !== 'config') return false;
  const [was = [], is] = await Promise.all([git.parse(oldText), git.parse(now.bytes)]);
  const lacks = (entries: ConfigEntry[], [key, value]: ConfigEntry) =>
    !entries.some(([k, v]) => k === key && v === value);
  const kept = is && was.every((entry) => entry[0].startsWith('branch.') || !lacks(is, entry));
  return (
    !!kept &&
    is.every((entry) => !lacks(was, entry) || isPlainEntry(entry, !old, is) || isRenamed(entry, was))
  );
}

/** Only a repository that is new may bring its own remotes. */
function isPlainEntry([key, value]: ConfigEntry, isNew: boolean, all: ConfigEntry[]): boolean {
  // git takes the name of no remote for a folder, whose hooks a push would run.
  if (/^branch\..+\.remote$/.test(key))
    return (
      value === '.' ||
      all.some((it) => it[0] === `remote.${value}.url` && (!isNew || isPlainEntry(it, true, all)))
    );
  if (key.startsWith('branch.') || !isNew) return key.startsWith('branch.') && PLAIN_VALUE.test(key);
  if (/^remote\..+\.url$/.test(key)) return /^(https:\/\/|ssh:\/\/\w|\w[\w.-]*@\w[\w.-]*:)/.test(value);
  return PLAIN_VALUE.test(key) || (key === 'core.bare' && value === 'false');
}

const isRenamed = ([key, value]: ConfigEntry, was: ConfigEntry[]): boolean => {
  const setting = (name: string) => /^branch\..+\.([^.]+)$/.exec(name)?.[1];
  return !!setting(key) && was.some(([k, v]) => setting(k) === setting(key) && v === value);
};

async function harmlessPart(name: string, bytes: Buffer, git: HostGit): Promise<Entry | undefined> {
  const entries = /^(modules\/.+\/)?config$/.test(name) ? await git.parse(bytes) : undefined;
  return (
    entries && {
      bytes: Buffer.from(configText(entries.filter((entry) => isPlainEntry(entry, true, entries)))),
      mode: 0o644,
    }
  );
}
