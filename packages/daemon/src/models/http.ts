// HTTP with the proxy and certificate authorities of the caller, not of the daemon.
import { statSync } from 'node:fs';
import http from 'node:http';
import { isIP } from 'node:net';
import type { PeerCertificate, SecureContext } from 'node:tls';
import { OrcaError } from '@orca/protocol/errors';
import type { Environment } from '../config/environment.ts';
import { bareHost, proxyFor } from '../config/proxy.ts';
import { readTextFile } from '../config/text-file.ts';
import { afterHandshake } from '../sandbox/network/handshake.ts';
import { Fault } from './faults.ts';

const MAX_REDIRECTS = 3;
const MAX_POOLS = 16;
const AUTHORITY_VARIABLES = ['SSL_CERT_FILE', 'NODE_EXTRA_CA_CERTS'];
const POOLING = { keepAlive: true, timeout: 60_000 };

export interface HttpRequest {
  headers: Record<string, string>;
  /** With a body, the request is a POST. */
  body?: Buffer[];
  signal: AbortSignal;
}

export type Send = (request: HttpRequest) => Promise<http.IncomingMessage>;

interface Pool {
  client: Pick<typeof http, 'request'>;
  agent: http.Agent;
  secureContext?: SecureContext;
}

export class Http {
  readonly #pools = new Map<string, Promise<Pool>>();

  /** Throws at once if the caller's proxy or certificate settings are unusable. */
  route(url: URL, env: Environment): Send {
    const proxy = proxyFor(url, env);
    const isSecure = url.protocol === 'https:';
    const authorities = isSecure || proxy?.protocol === 'https:' ? authorityFiles(env) : [];
    const key = JSON.stringify([isSecure, proxy, authorities]);
    if (this.#pools.size >= MAX_POOLS && !this.#pools.has(key)) this.#pools.clear();
    const pool = this.#pools.get(key) ?? createPool(isSecure, proxy, authorities.map(readAuthority));
    this.#pools.set(key, pool);
    const tunnelsToAddress = isSecure && proxy && isIP(bareHost(url));
    return async (request) => {
      const identity = tunnelsToAddress ? await identityCheck(url) : undefined;
      return send(url, { ...(await pool), ...identity }, request, MAX_REDIRECTS);
    };
  }
}

/** The proxy agent checks the certificate of a bare IP address against the proxy's name instead. */
async function identityCheck(url: URL) {
  const { checkServerIdentity } = await import('node:tls');
  return {
    checkServerIdentity: (_: string, cert: PeerCertificate) => checkServerIdentity(bareHost(url), cert),
  };
}

/** With the time of each, so that a renewed file gets a new pool. */
function authorityFiles(env: Environment) {
  return AUTHORITY_VARIABLES.flatMap((variable) => {
    const path = env[variable];
    const changedAt = path && statSync(path, { throwIfNoEntry: false })?.mtimeMs;
    return path ? { variable, path, changedAt } : [];
  });
}

function readAuthority({ variable, path }: { variable: string; path: string }): string {
  const text = readTextFile(path, { maxBytes: 8 * 1024 * 1024 });
  if (text?.includes('-----BEGIN')) return text;
  throw new OrcaError(
    `${variable} names ${path}, which holds no PEM certificate. Correct or unset it.`,
    'config',
  );
}

async function createPool(isSecure: boolean, proxy: URL | undefined, authorities: string[]): Promise<Pool> {
  const client = isSecure ? await import('node:https') : http;
  const tls = authorities.length > 0 ? await import('node:tls') : undefined;
  const secureContext = tls?.createSecureContext({ ca: [...tls.rootCertificates, ...authorities] });
  if (!proxy) return { client, secureContext, agent: new client.Agent(POOLING) };
  const ProxyAgent = isSecure
    ? (await import('https-proxy-agent')).HttpsProxyAgent
    : (await import('http-proxy-agent')).HttpProxyAgent;
  const agent = new ProxyAgent(proxy, { keepAlive: true, secureContext });
  const connect = agent.connect.bind(agent);
  agent.connect = (...args: Parameters<typeof connect>) => connect(...args).then(afterHandshake);
  return { client, secureContext, agent };
}

/** Follows a redirect only within the origin, since the headers hold the key. */
async function send(url: URL, pool: Pool, request: HttpRequest, redirects: number) {
  const { body, signal } = request;
  const { client, ...connection } = pool;
  const length = body?.reduce((sum, part) => sum + part.length, 0);
  const headers = body ? { ...request.headers, 'content-length': length } : request.headers;
  signal.throwIfAborted();
  const response = await new Promise<http.IncomingMessage>((resolve, reject) => {
    const outgoing = client.request(url, { ...connection, method: body ? 'POST' : 'GET', headers });
    outgoing.on('response', resolve).on('error', reject);
    // The agent would pass on a proxy's refusal as the provider's own answer.
    outgoing.on('proxyConnect', ({ statusCode }: { statusCode: number }) => {
      if (statusCode === 200) return;
      reject(new Fault(statusCode < 500 ? 'proxy' : 'network', `The proxy answered HTTP ${statusCode}`));
    });
    const abort = () => {
      // A request that waits for a proxy's tunnel does not report its end.
      reject(signal.reason);
      outgoing.destroy(signal.reason);
    };
    signal.addEventListener('abort', abort);
    outgoing.on('close', () => signal.removeEventListener('abort', abort));
    for (const part of body ?? []) outgoing.write(part);
    outgoing.end();
  });
  const keepsMethod = (body ? [307, 308] : [301, 302, 303, 307, 308]).includes(response.statusCode ?? 0);
  const next = keepsMethod ? URL.parse(response.headers.location ?? '', url.href) : undefined;
  if (next?.origin !== url.origin || redirects === 0) return response;
  response.resume();
  return send(next, pool, request, redirects - 1);
}

/** The start of a response's body: all of it, unless it is longer than `maxLength`. */
export async function readBody(response: http.IncomingMessage, maxLength: number): Promise<string> {
  let text = '';
  for await (const part of response.setEncoding('utf8')) {
    text += part;
    if (text.length > maxLength) break;
  }
  return text;
}
