// Finds the daemon, starts one if there is none, and has an older one give way.
import type { Method, Params, Result } from '@orca/protocol';
import { PROTOCOL_VERSION } from '@orca/protocol/constants';
import { ERROR_CODES, OrcaError } from '@orca/protocol/errors';
import { orcaHome, readAddress } from '@orca/protocol/home';
import { isNewerThan } from '../install.ts';
import { notice } from '../print/terminal.ts';
import { Client } from './client.ts';

const MAX_ATTEMPTS = 4;

export async function findDaemon(name: string): Promise<Client | undefined> {
  const address = readAddress(orcaHome(process.env));
  return address && Client.open(address, name);
}

/**
 * Connects and makes the first call. A daemon that is stopping has done nothing with that call,
 * so it is made again to the next daemon.
 */
export async function callDaemon<M extends Method>(
  name: string,
  method: M,
  params: Params<M>,
  daemonArgs?: string[],
): Promise<{ client: Client; result: Result<M> }> {
  for (let attempt = 1; ; attempt++) {
    let client = await findDaemon(name);
    try {
      if (!client) await (await import('./launch.ts')).launchDaemon(orcaHome(process.env), daemonArgs);
      client ??= await findDaemon(name);
      if (!client)
        throw new OrcaError(
          'The daemon stopped as soon as it had started, or refused the token in its address file. Try again, or see `orca daemon logs`.',
          'stopping',
        );
      await settleVersions(client);
      return { client, result: await client.call(method, params) };
    } catch (error) {
      client?.close();
      if (!(error instanceof OrcaError && error.code === ERROR_CODES.stopping) || attempt === MAX_ATTEMPTS)
        throw error;
    }
  }
}

/** On a connection of its own, which is closed again. */
export async function callOnce<M extends Method>(
  name: string,
  method: M,
  params: Params<M>,
): Promise<Result<M>> {
  const { client, result } = await callDaemon(name, method, params);
  client.close();
  return result;
}

async function settleVersions(client: Client): Promise<void> {
  const { version, protocol } = client.address;
  const isOlder = isNewerThan(client.address);
  if (isOlder && (await client.call('daemon/retire', {})).stopping) throw await client.closed;
  if (protocol !== PROTOCOL_VERSION) {
    throw new OrcaError(
      isOlder
        ? `The daemon is Orca ${version}, which this one cannot talk to. It is busy, and gives way when its work ends. Wait, or interrupt that work with \`orca daemon stop\`.`
        : `The daemon is Orca ${version}, which is too new for this one. Upgrade this Orca, or run \`orca daemon stop\`.`,
    );
  }
  if (isOlder) {
    notice(
      `An older daemon (${version}) is busy, so it serves this too. It gives way once idle, or on \`orca daemon stop\`.`,
    );
  }
}
