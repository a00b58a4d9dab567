// The daemon's end of a browser process. Pages run in there, so nothing that it says is trusted.
import { EventEmitter, once } from 'node:events';
import { OrcaError } from '@orca/protocol/errors';
import * as z from 'zod';
import type { BrowserReport, BrowserSetup, BrowserStep, ToBrowser } from '../../sandbox/browser-wire.ts';
import { readLines } from '../../sandbox/lines.ts';
import { SandboxProxy } from '../../sandbox/network/proxy.ts';
import type { ProgramChannel, Runner } from '../../sandbox/runner-process.ts';
import type { BrowserAccess } from './access.ts';
import type { Traffic } from './traffic.ts';

const MAX_MESSAGE_LENGTH = 12_000_000;
/** Beyond the process's own limits, and its start. */
const GRACE_MS = 30_000;

const text = z.string().optional();
const Message = z.discriminatedUnion('type', [
  z.object({ type: z.literal('report'), id: z.int(), error: text, url: text, text, jpeg: text }),
  z.object({ type: z.literal('wants'), origin: z.string().max(300), isTop: z.boolean() }),
  z.object({ type: z.literal('file'), id: z.int(), url: z.string() }),
]);

export class BrowserProcess {
  hasEnded = false;
  readonly #reports = new EventEmitter();
  readonly #ended: Promise<OrcaError>;
  #lastId = 0;
  #hasAnswered = false;

  static async start(runner: Runner, executable: string, { sandbox, gate }: BrowserAccess, traffic: Traffic) {
    const { browser, playwright } = sandbox.binaries;
    if (!browser || !playwright)
      throw new OrcaError("Orca's installation lacks playwright-core. The user must install Orca again.");
    const { isConfined } = runner;
    const proxy = await (isConfined ? sandbox.addJudge(traffic.authorize) : ownProxy(sandbox, traffic));
    const hasBoundary = isConfined || gate().policy.confinement === 'external';
    const setup: BrowserSetup = { playwright, executable, proxyUrl: proxy.url, isConfined, hasBoundary };
    const program = runner.openProgram({
      argv: [process.execPath, browser],
      cwd: '/',
      env: { NODE_OPTIONS: '' },
    });
    void program.exited.then(proxy.remove);
    program.write(`${JSON.stringify(setup)}\n`);
    return new BrowserProcess(runner, program, traffic);
  }

  private constructor(
    readonly runner: Runner,
    private readonly program: ProgramChannel,
    private readonly traffic: Traffic,
  ) {
    program.output.on('error', () => program.kill());
    readLines(program.output, MAX_MESSAGE_LENGTH, (line) => this.#receive(line).catch(() => program.kill()));
    this.#ended = program.exited.then(({ stderr }) => {
      this.hasEnded = true;
      return new OrcaError(
        this.#hasAnswered
          ? 'The browser crashed or hung, and its pages are gone. Use navigate to start a new one.'
          : `The browser did not start: ${causeIn(stderr)}`,
      );
    });
    // A race of each step with the end would keep every screenshot in memory until then.
    this.#reports.on('error', () => {});
    void this.#ended.then((error) => this.#reports.emit('error', error));
  }

  async take(step: BrowserStep, signal: AbortSignal): Promise<BrowserReport> {
    signal.throwIfAborted();
    if (this.hasEnded) throw await this.#ended;
    const id = ++this.#lastId;
    const watchdog = setTimeout(this.program.kill, 3 * step.timeoutMs + GRACE_MS);
    this.#send({ type: 'step', id, ...step });
    try {
      const [report] = await once(this.#reports, `${id}`, { signal });
      this.#hasAnswered = true;
      return report;
    } finally {
      clearTimeout(watchdog);
      if (signal.aborted) this.#send({ type: 'cancel' });
    }
  }

  async close(): Promise<void> {
    this.program.kill();
    await this.#ended;
  }

  #send(message: ToBrowser): void {
    this.program.write(`${JSON.stringify(message)}\n`);
  }

  async #receive(line: string): Promise<void> {
    const message = Message.parse(JSON.parse(line));
    if (message.type === 'report') this.#reports.emit(`${message.id}`, message);
    else if (message.type === 'wants') this.traffic.notice(message.origin, message.isTop);
    else {
      const isAllowed = await this.traffic.mayRead(message.url).catch(() => false);
      this.#send({ type: 'file', id: message.id, isAllowed });
    }
  }
}

/** Where commands have no proxy, the browser still gets one, so that rules on hosts hold for it. */
async function ownProxy(sandbox: BrowserAccess['sandbox'], { authorize }: Traffic) {
  const proxy = new SandboxProxy({
    authorize,
    env: () => sandbox.spec.env,
    onRequest: (_request, response) => response.destroy(),
    onTunnel: (_path, socket) => socket.destroy(),
    needsPassword: true,
  });
  const port = await proxy.listen({ host: '127.0.0.1', port: 0 });
  return { url: `http://orca:${proxy.password}@127.0.0.1:${port}`, remove: () => proxy.close() };
}

function causeIn(stderr: string): string {
  if (/executable doesn't exist/.test(stderr))
    return 'the sandbox does not show its folder. The user can grant that with a read rule.';
  if (/sandboxing failed|No usable sandbox/i.test(stderr))
    return 'its own sandbox needs user namespaces here, and it does not run without any. The user can allow them.';
  const line = /(FATAL|ERROR).*|\[err\] .*/.exec(stderr)?.[0] ?? stderr.trim().split('\n')[0];
  return `${line?.slice(0, 500) || 'it gave no reason'}. The user can name another in browser.path.`;
}
