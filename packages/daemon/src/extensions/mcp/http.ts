// The SDK's transports for a server at a URL, with the stored login if there is one.

import { setMaxListeners } from 'node:events';
import type { FetchLike } from '@modelcontextprotocol/sdk/shared/transport.js';
import { waitFor } from '@orca/protocol/wait';
import { openJudged, type Route } from '../../sandbox/network/outbound.ts';
import type { ServerDefinition } from './definitions.ts';
import { allowAll, createFetch } from './fetch.ts';
import type { HttpLaunch } from './launch.ts';
import { type Login, LoginNeeded } from './logins.ts';
import { sdk } from './sdk.ts';
import type { Link } from './stdio.ts';

const FAREWELL_MS = 1000;

export interface HttpHost {
  login: Login;
  authorize: Route['authorize'];
  signal: AbortSignal;
  onSecret(name: string, value: string): void;
  onLost(cause: string): void;
}

export async function httpLink(
  { config, id }: ServerDefinition,
  { url: address, headers, env }: HttpLaunch,
  { login, authorize, signal, onSecret, onLost }: HttpHost,
): Promise<Link> {
  const url = new URL(address);
  // The user's time to answer is not the server's to start in.
  if (authorize !== allowAll) (await openJudged(url, { env, authorize, signal })).socket.destroy();
  const ending = new AbortController();
  setMaxListeners(0, ending.signal);
  const route = { env, authorize, signal: ending.signal };
  const isSse = config.transport === 'sse';
  // The SDK opens a lost stream of notifications again, but the old transport's stream is its session.
  const send = createFetch(route, (method, cause) => (method === 'POST' || isSse) && onLost(cause));
  const hasOwnLogin = new Headers(headers).has('authorization');

  const fetch: FetchLike = async (target, init) => {
    for (let isRenewed = false; ; isRenewed = true) {
      const token = hasOwnLogin ? undefined : login.accessToken;
      for (const secret of token ? login.secrets : []) onSecret(`${id}_token`, secret);
      const all = new Headers(init?.headers);
      if (token) all.set('authorization', `Bearer ${token}`);
      const response = await send(target, { ...init, headers: all });
      if (response.status !== 401 || hasOwnLogin) return response;
      await response.body?.cancel();
      if (isRenewed || !token || !(await login.renew(token, createFetch(route))))
        throw new LoginNeeded(config.name);
    }
  };
  const { SSEClientTransport, StreamableHTTPClientTransport } = sdk();
  const transport = new (isSse ? SSEClientTransport : StreamableHTTPClientTransport)(url, {
    fetch,
    requestInit: { headers },
  });
  return {
    transport,
    async close() {
      if ('terminateSession' in transport && authorize === allowAll)
        await waitFor(
          transport.terminateSession().catch(() => {}),
          FAREWELL_MS,
        );
      ending.abort();
      return '';
    },
  };
}
