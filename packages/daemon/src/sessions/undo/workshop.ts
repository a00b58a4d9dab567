import { restrictedPaths } from '../../gate/policy.ts';
import { Sandbox } from '../../sandbox/sandbox.ts';
import type { Sandboxes } from '../../sandbox/sandboxes.ts';
import type { Checkpoints } from '../../workspace/checkpoints/checkpoints.ts';
import type { CheckpointStore, Worker } from '../../workspace/checkpoints/store.ts';
import { secretsOf } from '../secrets.ts';
import type { Session } from '../session.ts';
import { policyOf, resolveSetup, type Terminal } from '../setup.ts';
import { secretPaths } from './secret-paths.ts';

export interface UndoServices {
  home: string;
  sandboxes: Sandboxes;
  checkpoints: Checkpoints;
}

export interface Workshop {
  store: CheckpointStore;
  /** Starts the runner on first use. From then on, the session's masker knows the workspace's secrets. */
  worker(): Promise<Worker>;
}

export async function inWorkshop<T>(
  { log, warden }: Session,
  terminal: Terminal,
  services: UndoServices,
  work: (workshop: Workshop) => Promise<T>,
): Promise<T> {
  const resolved = await resolveSetup(terminal, log.view, services);
  const { place, settings, endpoint, isolation } = resolved;
  const { env, umask } = terminal.caller;
  const policy = policyOf(resolved, services.home);
  for (const [name, value] of secretsOf(settings, endpoint, env)) warden.onSecret(name, value);
  const sandbox = new Sandbox(services.sandboxes, {
    authorize: warden.authorize,
    tell() {},
    onSecretFile: (path) => warden.onSecretFile(path),
    onSecret: (name, value) => warden.onSecret(name, value),
  });
  await sandbox.configure({
    ...place,
    backend: isolation.backend,
    inheritsEnvironment: false,
    readOnly: false,
    env: { PATH: env.PATH ?? '', HOME: env.HOME ?? '' },
    umask,
    grants: { read: [], write: [], sockets: [], variables: [], ports: [] },
    fileRules: { hidden: restrictedPaths(policy, 'read'), readOnly: [], open: [] },
  });
  const store = services.checkpoints.of(place.workspace);
  const release = await store.hold();
  let worker: Promise<Worker> | undefined;
  const start = async () => ({
    runner: await sandbox.forFile(place.workspace, 'write'),
    secret: secretPaths(policy),
  });
  try {
    return await work({ store, worker: () => (worker ??= start()) });
  } finally {
    await sandbox.close().finally(release);
  }
}
