// Where attachments come from: a file that is dropped on the terminal or named with `@`, or the clipboard.

import { existsSync, readFileSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { OrcaError } from '@orca/protocol/errors';
import { expandHome } from '@orca/protocol/text';
import { capture } from '../programs.ts';

const IMAGE_NAME = /\.(png|jpe?g|gif|webp)$/i;
/** The daemon has the real limit. This only keeps a huge file from being read. */
const MAX_BYTES = 32 * 1024 * 1024;

function readImage(name: string, cwd: string): string | undefined {
  const path = resolve(cwd, expandHome(name, process.env.HOME));
  if (!IMAGE_NAME.test(path) || !existsSync(path)) return undefined;
  const stats = statSync(path);
  if (stats.size > MAX_BYTES) throw new OrcaError(`${name} is too large to attach. Make a smaller copy.`);
  return stats.isFile() ? readFileSync(path, 'base64') : undefined;
}

/** Terminals paste a dropped file as its path: quoted, with backslashes, or as a URL. */
export function droppedImage(paste: string, cwd: string): string | undefined {
  const text = paste.trim();
  if (text.length > 4096 || !/^['"]?(\/|~\/|file:\/\/)/.test(text) || text.includes('\n')) return undefined;
  const url = text.startsWith('file://') ? URL.parse(text) : undefined;
  return readImage(
    url
      ? decodeURIComponent(url.pathname)
      : (/^(['"])(.*)\1$/.exec(text)?.[2] ?? text.replace(/\\(.)/g, '$1')),
    cwd,
  );
}

export function mentionedImages(text: string, cwd: string): string[] {
  const names = Array.from(
    text.matchAll(/(?<!\w)@(?:"([^"\n]+)"|(\S{1,1000}\.(?:png|jpe?g|gif|webp))\b)/gi),
    ([, quoted, bare]) => quoted ?? bare ?? '',
  );
  return [...new Set(names)].flatMap((name) => readImage(name, cwd) ?? []);
}

export async function clipboardImage(): Promise<string> {
  if (process.platform === 'darwin') {
    const { stdout } = await capture('osascript', ['-e', 'the clipboard as «class PNGf»']);
    const hex = /PNGf([0-9A-F]+)/.exec(stdout.toString())?.[1];
    if (hex) return Buffer.from(hex, 'hex').toString('base64');
  } else {
    const { code, stdout } = await (process.env.WAYLAND_DISPLAY
      ? capture('wl-paste', ['--type', 'image/png'])
      : capture('xclip', ['-selection', 'clipboard', '-target', 'image/png', '-out']));
    if (code === 0 && stdout.length > 0) return stdout.toString('base64');
  }
  throw new OrcaError(
    'The clipboard has no image, or wl-paste or xclip is missing. You can also drop a file here, or name it with @.',
  );
}
