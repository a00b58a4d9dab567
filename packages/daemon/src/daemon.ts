// Wires the daemon together, and takes it apart again.

import { randomBytes } from 'node:crypto';
import { existsSync, realpathSync } from 'node:fs';
import type { Build } from '@orca/protocol';
import { PROTOCOL_VERSION, RESTART_CODE } from '@orca/protocol/constants';
import { homePaths, readAddress } from '@orca/protocol/home';
import { waitFor } from '@orca/protocol/wait';
import { Desktops } from './computer/desktops.ts';
import { McpPool } from './extensions/mcp/pool.ts';
import { Automations } from './fleet/automations/automations.ts';
import type { Control } from './fleet/control/control.ts';
import { Jobs } from './fleet/jobs/jobs.ts';
import { Models } from './models/models.ts';
import { copyRunner } from './sandbox/runner-copy.ts';
import { Sandboxes } from './sandbox/sandboxes.ts';
import { freshSocketPath, publishAddress, removeShortFolder, withdrawAddress } from './server/address.ts';
import { Attachments } from './server/attachment.ts';
import { createAutomationHandlers } from './server/automation-handlers.ts';
import { createChatHandlers } from './server/chat-handlers.ts';
import { Connection, closeAll, type Handlers } from './server/connection.ts';
import { createControlHandlers } from './server/control-handlers.ts';
import { createHandlers } from './server/handlers.ts';
import { createHostedHandlers } from './server/hosted-handlers.ts';
import { createIssueHandlers } from './server/issue-handlers.ts';
import { createJobHandlers } from './server/job-handlers.ts';
import { Lifetime } from './server/lifetime.ts';
import { listen } from './server/listener.ts';
import type { Lock } from './server/lock.ts';
import { createLogger } from './server/logger.ts';
import { createMcpHandlers } from './server/mcp-handlers.ts';
import { createPluginHandlers } from './server/plugin-handlers.ts';
import { createSettingsHandlers } from './server/settings-handlers.ts';
import { createSkillHandlers } from './server/skill-handlers.ts';
import { startSuccessor } from './server/succession.ts';
import { createUndoHandlers } from './server/undo-handlers.ts';
import { createUpkeepHandlers } from './server/upkeep-handlers.ts';
import { createWorkflowHandlers } from './server/workflow-handlers.ts';
import { createWorktreeHandlers } from './server/worktree-handlers.ts';
import type { Session } from './sessions/session.ts';
import { Sessions } from './sessions/sessions.ts';
import { storageError } from './store/database.ts';
import { createGiveWay } from './store/pace.ts';
import { Store } from './store/store.ts';
import { Checkpoints } from './workspace/checkpoints/checkpoints.ts';
import { findPlace } from './workspace/root.ts';

const STOP_PATIENCE_MS = 10_000;
const FLUSH_PATIENCE_MS = 1000;

export interface DaemonOptions {
  home: string;
  lock: Lock;
  build: Build;
  installRoot: string;
  idleTimeoutMs: number;
  /** Whether systemd or launchd has started it. */
  isService: boolean;
}

export async function startDaemon({ lock, build, installRoot, idleTimeoutMs, ...options }: DaemonOptions) {
  const home = realpathSync.native(options.home);
  const paths = homePaths(home);
  const log = createLogger(paths.log);
  const reportBug = (err: unknown) => log.error({ err }, 'unexpected error');
  // One session's failure must never end the others.
  process.on('uncaughtException', reportBug).on('unhandledRejection', reportBug);

  copyRunner(`${installRoot}/dist`, paths.runner);
  const store = new Store(paths.database);
  const models = new Models({
    pricesFile: paths.prices,
    userAgent: `orca/${build.version}`,
    onRefreshFailure: (err) => log.warn({ err }, 'prices were not refreshed'),
  });
  const workspaceOf = (cwd: string) => findPlace({ cwd, env: { HOME: process.env.HOME ?? '' } }).workspace;
  const sandboxes = new Sandboxes(home, installRoot);
  void sandboxes.sweep();
  const connections = new Set<Connection>();
  const desktops = new Desktops(() => [...connections].map(({ pid }) => pid));
  const checkpoints = new Checkpoints(home, reportBug);
  const giveWay = createGiveWay();
  const mcp = new McpPool(sandboxes, build.version, giveWay);
  let loadedControl: Promise<Control> | undefined;
  const control = () =>
    (loadedControl ??= import('./fleet/control/control.ts').then(
      ({ Control }) =>
        new Control({
          home,
          store,
          sessions,
          jobs,
          workspaceOf,
          client: sandboxes.binaries.control,
          reportBug,
        }),
    ));
  const sessions: Sessions = new Sessions({
    control,
    home,
    store,
    models,
    workspaceOf,
    sandboxes,
    desktops,
    checkpoints,
    mcp,
    giveWay,
    reportBug,
  });
  await sessions.recover().catch(reportBug);
  const jobs: Jobs = new Jobs({ home, store, sessions, sandboxes, giveWay, reportBug });
  await jobs.recover().catch(reportBug);
  const automations = new Automations({ home, sessions, sandboxes, reportBug });
  await automations.recover().catch(reportBug);

  const socket = freshSocketPath(home);
  const startedAt = Date.now();
  const attachments = new Attachments(reportBug);
  const turns = () => sessions.loaded.filter(({ busy }) => busy).length;
  const commands = () => sessions.loaded.reduce((sum, session) => sum + session.tasks.runningCommands, 0);
  // A turn that only waits keeps its caller's keys here, so it gives way to an upgrade but not to the idle timeout.
  const isAtWork = (session: Session) =>
    session.tasks.running > 0 || (session.busy && !(lifetime.retiring && session.suspension.canChangeDaemon));
  const hasWork = (asker?: Connection): boolean =>
    sessions.loaded.some(isAtWork) ||
    jobs.isWorking ||
    !!automations.scheduler?.isWorking ||
    attachments.anyBehind ||
    [...connections].some((it) => it !== asker && it.busy);

  let stopping = false;
  const isAwaited = () => options.isService || !!automations.scheduler?.isScheduled;
  async function stop(reason: string, { givesWay = false } = {}): Promise<void> {
    if (stopping) return;
    stopping = true;
    log.info(`stopping: ${reason}`);
    try {
      if (lock.isHeld()) withdrawAddress(home);
      removeShortFolder(socket);
      jobs.close();
      automations.scheduler?.close();
      await waitFor(sessions.close(), STOP_PATIENCE_MS);
      attachments.endAll();
      if (lock.isHeld()) store.close();
      await waitFor(closeAll(connections), FLUSH_PATIENCE_MS);
    } catch (error) {
      reportBug(error);
    }
    process.exit(givesWay && options.isService ? RESTART_CODE : 0);
  }
  for (const signal of ['SIGTERM', 'SIGINT']) process.on(signal, () => void stop(signal));
  // SIGHUP comes with a logout, and SIGUSR1 would open Node's inspector on a TCP port.
  for (const signal of ['SIGHUP', 'SIGUSR1']) process.on(signal, () => {});

  const token = randomBytes(32).toString('hex');
  const isPublished = () => readAddress(home)?.token === token;
  const lifetime = new Lifetime(
    {
      hasWork,
      hasClients: () => connections.size > 0 || jobs.hasOpenJobs || isAwaited(),
      homeExists: lock.isHeld,
      isReachable: () => existsSync(socket) && isPublished(),
      repairAddress: () => stopping || isPublished() || publishAddress(home, { ...identity, token }),
    },
    idleTimeoutMs,
    (reason) => {
      // No client is there to start the next daemon.
      const givesWay = lock.isHeld() && isAwaited() && !stopping;
      void stop(reason, { givesWay });
      if (givesWay && !options.isService) startSuccessor(installRoot);
    },
  );

  const identity = { ...build, pid: process.pid, protocol: PROTOCOL_VERSION, socket };
  const handlers: Handlers = {
    ...createHandlers({ home, store, sessions, sandboxes, attachments, desktops, workspaceOf, giveWay }),
    ...createChatHandlers({ home, store, sessions, models, sandboxes, attachments }),
    ...createSkillHandlers(home),
    ...createPluginHandlers(home),
    ...createControlHandlers(control),
    ...createIssueHandlers(home),
    ...createAutomationHandlers(automations),
    ...createWorktreeHandlers(sessions, sandboxes),
    ...createJobHandlers(jobs, { home, workspaceOf }),
    ...createHostedHandlers(sessions, home),
    ...createUndoHandlers(sessions, { home, sandboxes, checkpoints }),
    ...createWorkflowHandlers({ home, store, sessions, sandboxes }),
    ...createSettingsHandlers({ home, sandboxes }),
    ...createMcpHandlers({ home, sandboxes, sessions, mcp }),
    ...createUpkeepHandlers({ home, store, sessions, sandboxes, checkpoints, workspaceOf }),
    async 'daemon/halt'(_, { connection }) {
      // Children are among the turns.
      const counts = { turns: turns(), tasks: commands() };
      const outcome = { status: 'cancelled', by: 'user', message: `Halted by ${connection.actor}.` } as const;
      await Promise.all([
        jobs.halt(outcome),
        automations.scheduler?.halt(outcome),
        ...sessions.loaded.map((session) => session.halt(outcome)),
      ]);
      return counts;
    },
    'daemon/status': () => ({
      ...identity,
      startedAt,
      idleTimeoutMs,
      clients: connections.size,
      turns: turns(),
      tasks: commands(),
      retiring: lifetime.retiring,
    }),
    'daemon/stop'(_, { connection, afterResponse }) {
      afterResponse(() => void stop(`asked by ${connection.actor}`));
      const kept = sessions.loaded.filter(({ suspension }) => suspension.outlastsDaemon);
      return { turns: turns() - kept.filter(({ busy }) => busy).length, waiting: kept.length };
    },
    'daemon/retire'(_, { connection, afterResponse }) {
      lifetime.retire();
      const idle = !hasWork(connection);
      if (idle) afterResponse(() => void stop('a newer Orca is installed', { givesWay: true }));
      return { stopping: idle };
    },
  };

  await listen({
    socket,
    token,
    onClient(webSocket, stream, actor) {
      const connection = new Connection(webSocket, stream, actor, {
        handlers,
        accepting: () => !stopping,
        explain: (error) => storageError(error, paths.database),
        reportBug,
      });
      connections.add(connection);
      connection.whenClosed(() => {
        connections.delete(connection);
        lifetime.noteActivity();
        if (sessions.hasRunTurn) saveCodeCache();
      });
    },
  });
  publishAddress(home, { ...identity, token });
  log.info({ version: build.version, node: process.version }, 'listening');
}
