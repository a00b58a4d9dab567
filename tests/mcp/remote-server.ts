// The official SDK's server over both HTTP transports, behind a small OAuth server that checks what it is sent.
import { hash, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import http from 'node:http';
import { text } from 'node:stream/consumers';
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { SSEServerTransport } from '@modelcontextprotocol/sdk/server/sse.js';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';

export async function remoteServer() {
  const sessions = new Map();
  const [clients, codes] = [new Map(), new Map()];
  const remote = {
    url: '',
    sessions,
    paths: [],
    grants: [],
    refusals: [],
    access: undefined,
    refresh: undefined,
    close() {},
  };

  async function serve(transport) {
    const server = new McpServer({ name: 'remote', version: '1' });
    const annotations = { readOnlyHint: true };
    server.registerTool('whoami', { annotations }, ({ requestInfo: { headers } }) => ({
      content: [{ type: 'text', text: `${headers.authorization} ${headers['x-team']}` }],
    }));
    server.registerTool('lookup', { annotations: { ...annotations, openWorldHint: false } }, () => ({
      content: [],
    }));
    server.registerTool('drop', { annotations }, async ({ sendNotification }) => {
      await sendNotification({ method: 'notifications/tools/list_changed' });
      setImmediate(() => listener.closeAllConnections());
      return new Promise(() => {});
    });
    server.registerResource('page', 'page://one', {}, ({ href: uri }) => ({
      contents: [{ uri, text: 'one' }],
    }));
    await server.connect(transport);
    return transport;
  }

  const listener = http.createServer(async (request, response) => {
    const { pathname, searchParams: query } = new URL(request.url, remote.url);
    const json = (value, status = 200) =>
      response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(value));
    remote.paths.push(pathname);
    if (pathname === '/about')
      return json({ resource: `${remote.url}/private`, authorization_servers: [remote.url] });
    if (pathname === '/.well-known/oauth-authorization-server')
      return json({
        issuer: remote.url,
        authorization_endpoint: `${remote.url}/authorize`,
        token_endpoint: `${remote.url}/token`,
        registration_endpoint: `${remote.url}/register`,
        response_types_supported: ['code'],
        code_challenge_methods_supported: ['S256'],
      });
    if (pathname === '/register') {
      const client = { ...JSON.parse(await text(request)), client_id: randomUUID() };
      clients.set(client.client_id, client);
      return json(client, 201);
    }
    if (pathname === '/authorize') {
      const [code, back] = [randomUUID(), query.get('redirect_uri')];
      if (!clients.get(query.get('client_id')).redirect_uris.includes(back)) return json({}, 400);
      codes.set(code, query.get('code_challenge'));
      return response.writeHead(302, { location: `${back}?code=${code}&state=${query.get('state')}` }).end();
    }
    if (pathname === '/token') {
      const form = Object.fromEntries(new URLSearchParams(await text(request)));
      const isValid = form.code
        ? codes.get(form.code) === hash('sha256', form.code_verifier, 'base64url')
        : form.refresh_token === remote.refresh;
      if (!isValid) return json({ error: 'invalid_grant' }, 400);
      remote.grants.push(form.grant_type);
      Object.assign(remote, { access: randomUUID(), refresh: randomUUID() });
      return json({ access_token: remote.access, refresh_token: remote.refresh, token_type: 'Bearer' });
    }
    if (pathname === '/private' && request.headers.authorization !== `Bearer ${remote.access}`)
      return response
        .writeHead(401, { 'www-authenticate': `Bearer resource_metadata="${remote.url}/about"` })
        .end();
    if (pathname === '/sse') {
      const transport = new SSEServerTransport('/messages', response);
      sessions.set(transport.sessionId, transport);
      return serve(transport);
    }
    // A message can arrive after its stream has closed. The SDK then answers 500, and throws.
    if (pathname === '/messages')
      return sessions
        .get(query.get('sessionId'))
        .handlePostMessage(request, response)
        .catch(() => {});
    if (remote.refusals.length > 0) return json({}, remote.refusals.shift());
    const id = request.headers['mcp-session-id'];
    if (id) return sessions.get(id)?.handleRequest(request, response) ?? json({}, 404);
    const transport = new StreamableHTTPServerTransport({
      sessionIdGenerator: randomUUID,
      onsessioninitialized: (it) => void sessions.set(it, transport),
    });
    return (await serve(transport)).handleRequest(request, response);
  });
  await once(listener.listen(0, '127.0.0.1'), 'listening');
  remote.url = `http://127.0.0.1:${listener.address().port}`;
  remote.close = () => listener.close().closeAllConnections();
  return remote;
}
