/** What a BOM says, else UTF-8. */
export function encodingOf(bytes: Uint8Array): 'utf-8' | 'utf-16le' | 'utf-16be' {
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return 'utf-16le';
  return bytes[0] === 0xfe && bytes[1] === 0xff ? 'utf-16be' : 'utf-8';
}

export const decodeText = (bytes: Uint8Array): string => new TextDecoder(encodingOf(bytes)).decode(bytes);

/** At most `length` code units from the start. Well formed, as stores and providers need, so no pair is cut in two. */
export function head(text: string, length: number): string {
  const splitsPair = (text.codePointAt(length - 1) ?? 0) > 0xffff;
  return text.slice(0, splitsPair ? length - 1 : length).toWellFormed();
}

/** As `head`, from the end. */
export function tail(text: string, length: number): string {
  const start = Math.max(0, text.length - length);
  const splitsPair = (text.codePointAt(start - 1) ?? 0) > 0xffff;
  return text.slice(splitsPair ? start + 1 : start).toWellFormed();
}

/** As `head`, with a mark where it was cut. */
export const clip = (text: string, length: number): string =>
  head(text, length) + (text.length > length ? '…' : '');

/** One line, with a single space for each run of spaces and control characters. */
export const flatten = (text: string): string => text.replace(/[\s\p{Cc}]+/gu, ' ').trim();

export const escapeRegExp = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');

/** Quoted, if need be, so that a shell reads it as one word. */
export const shellWord = (text: string): string =>
  /^[\w@%+=:,./-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;

/** For a path that starts with `~/`. */
export const expandHome = (path: string, home = '~'): string => path.replace(/^~(?=\/)/, () => home);

/** Undefined if it is not JSON. */
export function parseJson(text = ''): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
