// Where macOS keeps what this back end uses.
import { homedir, release } from 'node:os';
import { join } from 'node:path';

export type Library =
  | 'CoreFoundation'
  | 'CoreGraphics'
  | 'CoreServices'
  | 'ApplicationServices'
  | 'AppKit'
  | 'Carbon'
  | 'objc'
  | 'System';

export interface System {
  libraries: Record<Library, string>;
  programs: Record<'open' | 'screencapture' | 'sips' | 'codesign', string>;
  /** Each is an app, or is searched for apps two levels deep. */
  appFolders: string[];
  /** The bundle of `escape-tap.ts`. */
  tapScript: string;
}

const DARWIN_OF_MACOS_14 = 23;

export function thisMac(): System {
  if (Number.parseInt(release(), 10) < DARWIN_OF_MACOS_14)
    throw new Error('Computer use needs macOS 14 or later.');
  // These are in the dynamic linker's cache, and not on disk.
  const framework = (name: string) => `/System/Library/Frameworks/${name}.framework/${name}`;
  return {
    libraries: {
      CoreFoundation: framework('CoreFoundation'),
      CoreGraphics: framework('CoreGraphics'),
      CoreServices: framework('CoreServices'),
      ApplicationServices: framework('ApplicationServices'),
      AppKit: framework('AppKit'),
      Carbon: framework('Carbon'),
      objc: '/usr/lib/libobjc.A.dylib',
      System: '/usr/lib/libSystem.B.dylib',
    },
    programs: {
      open: '/usr/bin/open',
      screencapture: '/usr/sbin/screencapture',
      sips: '/usr/bin/sips',
      codesign: '/usr/bin/codesign',
    },
    appFolders: [
      '/System/Library/CoreServices/Finder.app',
      '/System/Library/CoreServices/Applications',
      '/System/Applications',
      '/Applications',
      join(homedir(), 'Applications'),
    ],
    tapScript: join(__dirname, 'driver-tap.cjs'),
  };
}
