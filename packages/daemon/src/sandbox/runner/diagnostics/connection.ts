// One running language server, and the part of its protocol that yields errors.
import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { basename, extname } from 'node:path';
import { Writable } from 'node:stream';
import { setTimeout } from 'node:timers/promises';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { createMessageConnection, type MessageConnection, ResponseError } from 'vscode-jsonrpc/node';
import type { LanguageServer } from '../../wire.ts';
import { signal } from '../commands/process-tree.ts';
import type { Host } from '../host.ts';
import type { CodeError } from './compare.ts';
import type { FileChange } from './watcher.ts';

/** A server would otherwise fetch types, modules or a toolchain, and in a sandbox the user would be asked about it. */
const OFFLINE = {
  npm_config_offline: 'true',
  GOPROXY: 'off',
  GOTOOLCHAIN: 'local',
  CARGO_NET_OFFLINE: 'true',
  RUSTUP_AUTO_INSTALL: '0',
  PYRIGHT_PYTHON_IGNORE_WARNINGS: '1',
};

/** Without `relatedInformation`, messages would hold line numbers, and so change whenever a line moves. */
const CAPABILITIES = {
  textDocument: { publishDiagnostics: { versionSupport: true, relatedInformation: true }, diagnostic: {} },
  workspace: { workspaceFolders: true, didChangeWatchedFiles: { dynamicRegistration: true } },
  window: { workDoneProgress: true },
  experimental: { serverStatusNotification: true },
};

const TSSERVER = 'typescript.tsserverRequest';
/** ContentModified and ServerCancelled: the server wants to be asked again. */
const TRY_AGAIN = [-32801, -32802];
const POLL_MS = 10;
/** gopls shows a lasting problem as work that never ends. */
const STALE_WORK_MS = 10_000;
/** How long a server that publishes by itself may be silent before it counts as done. */
const QUIET_MS = { afterAll: 100, onUnchanged: 1000, onChanged: 2000, atStart: 15_000 };

interface Diagnostic {
  range: { start: { line: number; character: number } };
  severity?: number;
  message: string;
}

interface Capabilities {
  diagnosticProvider?: { identifier?: string };
  executeCommandProvider?: { commands: string[] };
}

interface Document {
  text: string;
  version: number;
  published: Diagnostic[];
  /** Why a word on it is expected. */
  awaited?: 'changed' | 'unchanged';
}

const uriOf = (path: string): string => pathToFileURL(path).href;

export class Connection {
  hasStarted = false;
  isAlive = true;
  readonly #child: ChildProcessWithoutNullStreams;
  readonly #rpc: MessageConnection;
  readonly #capabilities: Promise<Capabilities>;
  /** Rejects with the cause. */
  readonly #ended: Promise<never>;
  readonly #documents = new Map<string, Document>();
  /** What the server says that it is busy with, and when it last said so. */
  readonly #work = new Map<unknown, number>();
  readonly #killNow = () => this.kill('the session ended');
  #cause?: string;
  #version = 0;
  #heardAt = 0;
  #publishes?: 'versions' | 'plain';

  constructor(
    private readonly server: LanguageServer,
    host: Host,
  ) {
    const { program, command, root, binFolders, options } = server;
    const inherited = Object.entries(host.env).filter(([name]) => !/_proxy$/i.test(name));
    const PATH = [...binFolders, host.env.PATH ?? []].flat().join(':');
    const env = { ...Object.fromEntries(inherited), ...OFFLINE, PATH };
    const child = spawn(program, command.slice(1), { cwd: root, env, detached: true });
    this.#child = child;
    process.on('exit', this.#killNow);
    let stderr = '';
    child.stderr.setEncoding('utf8').on('data', (text: string) => {
      if (!this.hasStarted && stderr.length < 2000) stderr += text;
    });
    this.#ended = new Promise((_, reject) => {
      child.on('error', ({ message }) => this.kill(message));
      child.on('exit', (code, signal) => this.kill(`it ended with ${signal ?? `exit code ${code}`}`));
      child.on('close', () =>
        reject(new Error([this.#cause, stderr.trim().split('\n')[0] || []].flat().join(': '))),
      );
    });
    // That fails the requests that wait. A race with `#ended` would keep every answer until the server ends.
    this.#ended.catch(() => this.#rpc.dispose());

    // The library turns a failed write of a request into an unhandled rejection, which would end the runner.
    const input = new Writable({ write: (bytes, _, done) => void child.stdin.write(bytes, () => done()) });
    child.stdin.on('error', () => {});
    this.#rpc = createMessageConnection(child.stdout, input);
    this.#listen();
    const folder = { uri: uriOf(root), name: basename(root) };
    this.#capabilities = this.#request<{ capabilities: Capabilities }>('initialize', {
      processId: process.pid,
      rootUri: folder.uri,
      workspaceFolders: [folder],
      capabilities: CAPABILITIES,
      initializationOptions: options,
    }).then(({ capabilities }) => {
      this.hasStarted = true;
      this.#notify('initialized', {});
      return capabilities;
    });
    this.#capabilities.catch(() => {});
  }

  /** It holds nothing that is worth a wait. */
  kill(cause: string): void {
    if (!this.isAlive) return;
    this.isAlive = false;
    this.#cause = cause;
    process.off('exit', this.#killNow);
    const { pid, stdout, stderr } = this.#child;
    if (pid) signal(-pid, 'SIGKILL');
    // What it started in another group may hold these open.
    void setTimeout(POLL_MS).then(() => [stdout.destroy(), stderr.destroy()]);
  }

  async tellOf(changes: FileChange[]): Promise<void> {
    await this.#capabilities;
    if (changes.length > 0)
      this.#notify('workspace/didChangeWatchedFiles', {
        changes: changes.map(({ path, type }) => ({ uri: uriOf(path), type })),
      });
  }

  /** The errors that these files have with these texts, while every other file is as on disk. */
  async errorsIn(texts: Map<string, string>): Promise<CodeError[]> {
    const pull = this.#puller(await this.#capabilities);
    this.#show(texts, { republishes: !pull });
    const found = pull ? await this.#pullAll([...texts.keys()], pull) : await this.#awaitPublished();
    return [...texts].flatMap(([path, text]) => {
      const lines = text.split('\n');
      return (found.get(path) ?? [])
        .filter(({ severity = 1 }) => severity === 1)
        .map(({ range: { start }, message }) => ({
          path,
          line: start.line + 1,
          column: start.character + 1,
          message,
          source: lines[start.line]?.trim() ?? '',
        }))
        .sort((a, b) => a.line - b.line || a.column - b.column);
    });
  }

  #listen(): void {
    const rpc = this.#rpc;
    const noteWork = (token: unknown, isDone: boolean) => {
      this.#heardAt = performance.now();
      if (isDone) this.#work.delete(token);
      else this.#work.set(token, this.#heardAt);
    };
    rpc.onRequest((method, params) =>
      method === 'workspace/configuration' ? (params as { items: unknown[] }).items.map(() => null) : null,
    );
    rpc.onUnhandledProgress(({ token, value }) => noteWork(token, value.kind === 'end'));
    rpc.onNotification('experimental/serverStatus', ({ quiescent }) => noteWork('status', quiescent));
    rpc.onNotification('textDocument/publishDiagnostics', ({ uri, version, diagnostics }) => {
      this.#publishes = typeof version === 'number' ? 'versions' : (this.#publishes ?? 'plain');
      const document = this.#documents.get(fileURLToPath(uri));
      if (!document || (this.#publishes === 'versions' && version !== document.version)) return;
      this.#heardAt = performance.now();
      document.published = diagnostics;
      document.awaited = undefined;
    });
    rpc.onError(([{ message }]) => this.kill(`it does not speak the protocol (${message})`));
    rpc.listen();
  }

  #show(texts: Map<string, string>, { republishes }: { republishes: boolean }): void {
    for (const [path, text] of texts) {
      const known = this.#documents.get(path);
      if (known?.text === text && !republishes) continue;
      const textDocument = { uri: uriOf(path), version: ++this.#version };
      const awaited = known?.text === text ? 'unchanged' : 'changed';
      this.#documents.set(path, { text, version: this.#version, published: known?.published ?? [], awaited });
      const languageId = this.server.languages[extname(path)];
      if (!known)
        this.#notify('textDocument/didOpen', { textDocument: { ...textDocument, languageId, text } });
      // The last is clangd's, which otherwise skips a version that it takes for the same.
      else
        this.#notify('textDocument/didChange', {
          textDocument,
          contentChanges: [{ text }],
          wantDiagnostics: true,
        });
    }
    // Only now, since a server unloads a project that has no open file.
    for (const path of this.#documents.keys())
      if (!texts.has(path) && this.#documents.delete(path))
        this.#notify('textDocument/didClose', { textDocument: { uri: uriOf(path) } });
    this.#heardAt = performance.now();
  }

  /** Asking is exact, where waiting for a server to publish has to guess when it is done. */
  #puller({ diagnosticProvider, executeCommandProvider }: Capabilities) {
    if (executeCommandProvider?.commands.includes(TSSERVER)) return (path: string) => this.#askTsserver(path);
    if (!diagnosticProvider) return undefined;
    return async (path: string) => {
      const params = { textDocument: { uri: uriOf(path) }, identifier: diagnosticProvider.identifier };
      return (
        (await this.#request<{ items?: Diagnostic[] } | null>('textDocument/diagnostic', params))?.items ?? []
      );
    };
  }

  async #askTsserver(path: string): Promise<Diagnostic[]> {
    type Answer = { body?: { start: { line: number; offset: number }; text: string; category: string }[] };
    const answers = await Promise.all(
      ['syntacticDiagnosticsSync', 'semanticDiagnosticsSync'].map((name) =>
        this.#request<Answer>('workspace/executeCommand', {
          command: TSSERVER,
          arguments: [name, { file: uriOf(path) }],
        }),
      ),
    );
    return answers
      .flatMap(({ body = [] }) => body)
      .filter(({ category }) => category === 'error')
      .map(({ start, text }) => ({
        range: { start: { line: start.line - 1, character: start.offset - 1 } },
        message: text,
      }));
  }

  /** A server that is still loading the project answers that all is well. */
  async #pullAll(
    paths: string[],
    pull: (path: string) => Promise<Diagnostic[]>,
  ): Promise<Map<string, Diagnostic[]>> {
    for (;;) {
      try {
        const found = await Promise.all(paths.map(async (path) => [path, await pull(path)] as const));
        if (this.#isIdle) return new Map(found);
      } catch (error) {
        if (!(error instanceof ResponseError && TRY_AGAIN.includes(error.code))) throw error;
      }
      await this.#until(() => this.#isIdle);
    }
  }

  async #awaitPublished(): Promise<Map<string, Diagnostic[]>> {
    const patience = () => {
      const awaited = [...this.#documents.values()].map((document) => document.awaited);
      if (!awaited.includes('changed'))
        return awaited.includes('unchanged') ? QUIET_MS.onUnchanged : QUIET_MS.afterAll;
      if (this.#publishes === 'versions') return Number.POSITIVE_INFINITY;
      return this.#publishes ? QUIET_MS.onChanged : QUIET_MS.atStart;
    };
    await this.#until(() => this.#isIdle && performance.now() - this.#heardAt >= patience());
    this.#publishes ??= 'plain';
    return new Map([...this.#documents].map(([path, { published }]) => [path, published]));
  }

  get #isIdle(): boolean {
    return [...this.#work.values()].every((heardAt) => performance.now() - heardAt > STALE_WORK_MS);
  }

  async #until(isDone: () => boolean): Promise<void> {
    do await (this.isAlive ? setTimeout(POLL_MS) : this.#ended);
    while (!isDone());
  }

  async #request<Result>(method: string, params: object): Promise<Result> {
    try {
      return await this.#rpc.sendRequest<Result>(method, params);
    } catch (error) {
      // The end of the process says more than the end of its pipe.
      if (error instanceof ResponseError && this.isAlive) throw error;
      this.kill('it closed its output');
      return this.#ended;
    }
  }

  #notify(method: string, params: object): void {
    if (this.isAlive) this.#rpc.sendNotification(method, params).catch(() => {});
  }
}
