// Bundles each program into one file in dist/, which Node starts far sooner than a tree of modules.
import { hash } from 'node:crypto';
import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { notices } from './notices.mjs';

const root = fileURLToPath(new URL('..', import.meta.url));
const LIBRARIES = 'packages/daemon/src/libraries/';
const manifest = JSON.parse(readFileSync(`${root}package.json`, 'utf8'));

/** Libraries load these at their start, for features that Orca seldom or never uses. */
const lazyBuiltins = {
  name: 'lazy-builtins',
  setup(bundler) {
    bundler.onResolve({ filter: /^(node:)?(https|http2|tls|zlib|child_process)$/ }, ({ path, importer }) =>
      /node_modules\/(ws|commander|fastify|@earendil-works)\//.test(importer)
        ? { path, namespace: 'lazy' }
        : undefined,
    );
    bundler.onLoad({ filter: /./, namespace: 'lazy' }, ({ path }) => ({
      contents: `module.exports = new Proxy({}, { get: (_, key) => require('${path}')[key] });`,
    }));
    // This file takes the one function that it needs at its start, so the function itself must wait.
    bundler.onResolve({ filter: /^crypto$/ }, ({ path, importer }) =>
      importer.endsWith('/ws/lib/sender.js') ? { path, namespace: 'lazy-random' } : undefined,
    );
    bundler.onLoad({ filter: /./, namespace: 'lazy-random' }, () => ({
      contents: `exports.randomFillSync = (...args) => require('crypto').randomFillSync(...args);`,
    }));
  },
};

/** Libraries have these parts for features that Orca never uses. They would be much of the driver and the daemon. */
const unusedParts = {
  name: 'unused-parts',
  setup(bundler) {
    const used = /ext\/(big-requests|composite|damage|fixes|ge|res|screen-saver|xinput|xkb|xtest)$/;
    bundler.onResolve({ filter: /^\.\/(ext\/|keysyms$|xserver$|fdpass-bun$)/ }, ({ path, importer }) =>
      importer.includes('/node_modules/x11/') && !used.test(path) ? { path, external: true } : undefined,
    );
    bundler.onResolve({ filter: /^\.\/lib\// }, ({ path, importer, resolveDir }) =>
      importer.endsWith('/ws/wrapper.mjs') ? { path: join(resolveDir, path), sideEffects: false } : undefined,
    );
    // A quicker way to mask, which only some Nodes have. Orca's clients use a mask of zeros, which ws skips.
    bundler.onResolve({ filter: /^http$/ }, ({ path, importer }) =>
      importer.endsWith('/ws/lib/buffer-util.js') ? { path, namespace: 'empty' } : undefined,
    );
    bundler.onResolve({ filter: /^xml2js$/ }, ({ path }) => ({ path, namespace: 'lazy' }));
    bundler.onResolve(
      { filter: /^(@fastify\/[a-z-]+-compiler|light-my-request|semver)$/ },
      ({ path, importer }) =>
        importer.includes('/node_modules/fastify/') ? { path, namespace: 'empty' } : undefined,
    );
    bundler.onLoad({ filter: /./, namespace: 'empty' }, () => ({ contents: '' }));
  },
};

const bundledFiles = [];

async function bundle(entryPoints) {
  const { outputFiles, metafile } = await build({
    absWorkingDir: root,
    entryPoints,
    outdir: 'dist',
    bundle: true,
    platform: 'node',
    target: 'node20',
    supported: { 'dynamic-import': false },
    // pi-tui and ws would search the disk for optional native helpers.
    define: {
      'import.meta.url': '"file:///nonexistent/"',
      'process.env.WS_NO_BUFFER_UTIL': 'true',
      'process.env.WS_NO_UTF_8_VALIDATE': 'true',
    },
    minifyWhitespace: true,
    minifySyntax: true,
    lineLimit: 400,
    // The root dependencies carry binaries, so they are installed beside the bundles.
    external: [...Object.keys(manifest.dependencies), 'bufferutil', 'utf-8-validate'],
    plugins: [lazyBuiltins, unusedParts],
    write: false,
    metafile: true,
    logLevel: 'warning',
  });
  for (const { inputs } of Object.values(metafile.outputs)) bundledFiles.push(...Object.keys(inputs));
  return outputFiles.map(({ path, text }) => [basename(path, '.js'), text]);
}

/** In the form that `runBundle` takes. It is ASCII, which V8 holds in half the memory. */
function cacheable(code) {
  const unicodeEscape = (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  const ascii = code.replace(/[\u0080-\uffff]/g, unicodeEscape);
  return `//${hash('sha256', ascii).slice(0, 16)}\n(function (require, __dirname, saveCodeCache, module) {${ascii}\n})`;
}

const [programs, bundles] = await Promise.all([
  bundle({
    cli: 'packages/cli/src/start.ts',
    daemon: 'packages/daemon/src/start.ts',
    runner: 'packages/daemon/src/sandbox/runner/start.ts',
    'page-reader': 'packages/daemon/src/sandbox/runner/web/main.ts',
    'language-client': 'packages/daemon/src/sandbox/runner/diagnostics/main.ts',
    control: 'packages/daemon/src/fleet/control/client/main.ts',
    browser: 'packages/daemon/src/sandbox/runner/browser/main.ts',
    driver: 'packages/daemon/src/computer/driver-start.ts',
    'driver-tap': 'packages/driver-ffi/src/macos/escape-tap.ts',
  }),
  bundle({
    cli: 'packages/cli/src/main.ts',
    exec: 'packages/cli/src/exec/main.ts',
    tui: 'packages/cli/src/tui/main.ts',
    acp: 'packages/cli/src/bridges/acp/main.ts',
    'app-server': 'packages/cli/src/bridges/server/main.ts',
    daemon: 'packages/daemon/src/main.ts',
    runner: 'packages/daemon/src/sandbox/runner/main.ts',
    driver: 'packages/driver-ffi/src/main.ts',
    'library-schema-thread': 'packages/daemon/src/config/schema-thread.ts',
    'library-yaml-thread': 'packages/daemon/src/config/yaml-thread.ts',
    'library-shell-thread': 'packages/daemon/src/gate/shell/shell-thread.ts',
    'library-terminal-thread': 'packages/daemon/src/fleet/hosted/screen/main.ts',
    ...Object.fromEntries(
      readdirSync(root + LIBRARIES).map((file) => [`library-${basename(file, '.ts')}`, LIBRARIES + file]),
    ),
  }),
]);
const files = new Map([
  ...bundles.map(([name, code]) => [`${name}.bundle.js`, cacheable(code)]),
  ...programs.map(([name, code]) => [`${name}.cjs`, code]),
  ['THIRD-PARTY-NOTICES.txt', notices(root, bundledFiles)],
  ['build.json', JSON.stringify({ version: manifest.version, builtAt: Date.now() })],
]);

const dist = `${root}dist`;
mkdirSync(dist, { recursive: true });
for (const name of readdirSync(dist)) if (!files.has(name)) rmSync(`${dist}/${name}`, { force: true });
for (const [name, contents] of files) {
  // A program that starts meanwhile must never read half a file.
  writeFileSync(`${dist}/${name}.new`, contents);
  renameSync(`${dist}/${name}.new`, `${dist}/${name}`);
}
