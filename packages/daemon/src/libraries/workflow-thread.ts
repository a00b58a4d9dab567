// The thread that holds one workflow script, in QuickJS. The script can reach nothing but the text that is passed here.
import { parentPort } from 'node:worker_threads';
import build from '@jitl/quickjs-singlefile-cjs-release-sync';
import {
  newQuickJSWASMModuleFromVariant,
  newVariant,
  type QuickJSHandle,
  type QuickJSSyncVariant,
} from 'quickjs-emscripten-core';
import { boards } from '../extensions/workflows/guest/boards.ts';
import { install } from '../extensions/workflows/guest/globals.ts';
import type { ToScript } from '../extensions/workflows/wire.ts';

declare const WebAssembly: {
  Memory: new (pages: {
    initial: number;
    maximum: number;
  }) => { buffer: ArrayBuffer; grow(pages: number): number };
};

/** A CommonJS module's default export is the module. Given that, `newVariant` would silently drop the memory limit. */
const variant = (build as unknown as { default: QuickJSSyncVariant }).default;

const PAGE_BYTES = 64 * 1024;
const PAGES = { initial: 256, maximum: 2048 };
const STACK_BYTES = 256 * 1024;
const MAX_REPLY_CHARACTERS = 16_000_000;
const MAX_REPLY_REQUESTS = 20_000;
/** A run records no more, and more could fill a reply. */
const MAX_LOG_LINES = 10_000;
/** Gives the globals the script's exports before it has run to its end. It adds no line, so line numbers hold. */
const HEADER = "import * as __exports from 'script'; __orca.exports = __exports; ";

/** Ends the thread at the limit. QuickJS would go on, with no room left to report the error in. */
class LimitedMemory extends WebAssembly.Memory {
  override grow(pages: number): number {
    if (this.buffer.byteLength / PAGE_BYTES + pages <= PAGES.maximum) return super.grow(pages);
    const message = `The script ran out of its ${(PAGES.maximum * PAGE_BYTES) / 2 ** 20} MiB of memory.`;
    parentPort?.postMessage([{ type: 'error', message }]);
    return process.exit();
  }
}

async function start({ source, args }: Extract<ToScript, { source: string }>) {
  const wasmMemory = new LimitedMemory(PAGES);
  const runtime = (await newQuickJSWASMModuleFromVariant(newVariant(variant, { wasmMemory }))).newRuntime();
  runtime.setMaxStackSize(STACK_BYTES);
  runtime.setModuleLoader((name) => ({
    error: new Error(`A workflow cannot import "${name}", or anything else.`),
  }));
  const context = runtime.newContext();
  const argsJson = JSON.stringify(JSON.stringify(args ?? {}));
  const driver = context.unwrapResult(
    context.evalCode(`(${install})(${boards}, ${argsJson}, ${MAX_LOG_LINES})`, 'orca'),
  );
  const call = (name: string, ...values: QuickJSHandle[]) =>
    context.unwrapResult(context.callMethod(driver, name, values));

  // `export const args` declares the arguments, and must not hide the global that holds them.
  const isCode = (before: string) =>
    !context.evalCode(before, 'probe', { type: 'module', compileOnly: true }).error;
  const code = source
    .replace(/^#!/, '//')
    .replace(/\bexport[ \t]+const[ \t]+args(?=\s*=)/g, (words, at: number, all: string) =>
      isCode(`${all.slice(0, at)};`) ? '__orca.args' : words,
    );
  const evaluation = context.evalCode(HEADER + code, 'script', { type: 'module' });
  if (evaluation.error) call('fail', evaluation.error);
  else call('follow', evaluation.value);

  return (message?: ToScript): unknown[] => {
    if (message) context.newString(JSON.stringify(message)).consume((json) => call('deliver', json));
    context.unwrapResult(runtime.executePendingJobs());
    const json = call('flush').consume(context.getString);
    const requests = json.length <= MAX_REPLY_CHARACTERS && JSON.parse(json);
    if (requests && requests.length <= MAX_REPLY_REQUESTS) return requests;
    throw new Error('it handed over too much at once. Start its agents in batches, or shorten its result');
  };
}

let advance: Awaited<ReturnType<typeof start>>;
parentPort?.on('message', async (message: ToScript) => {
  // QuickJS reads its clock here, and seeds Math.random from it. So a resumed run sees the same values again.
  Date.now = () => message.at;
  if ('source' in message) advance = await start(message);
  parentPort?.postMessage(advance('source' in message ? undefined : message));
});
