// Installing over HTTPS, from git's own server program.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import https from 'node:https';
import { Readable } from 'node:stream';
import { expect } from 'vitest';
import { certificate, listen } from '../network/servers.ts';
import { test } from '../support/orca.ts';
import { repository, skill } from './helpers.ts';

const packet = (text) => `${(text.length + 4).toString(16).padStart(4, '0')}${text}`;

/** A pack whose one object never ends: blocks that zlib stores as they are. */
function* endlessPack() {
  const band = (bytes) => Buffer.from(packet(`\x01${bytes}`), 'latin1');
  yield `0000${packet('NAK\n')}`;
  yield band('PACK\0\0\0\x02\0\0\0\x01\xb0\x80\x80\x80\x80\x01\x78\x01');
  const block = band(`\0\0\xf0\xff\x0f${'\0'.repeat(0xf000)}`);
  for (;;) yield block;
}

test('a download is limited, stops with its client, and leaves nothing after a crash', async ({ orca }) => {
  const source = repository(orca, 'source');
  const commit = source.commit({ 'pdf/SKILL.md': skill('One') });
  const { path, ...keys } = certificate(orca, 'IP:127.0.0.1');
  orca.env.GIT_SSL_CAINFO = path;
  const server = https.createServer(keys, (request, response) => {
    const [, name] = request.url.split('/');
    const isListing = request.method === 'GET';
    if (name === 'silent') return server.emit('silent', request.socket);
    if (name === 'private') return response.writeHead(401, { 'www-authenticate': 'Basic' }).end();
    response.setHeader(
      'content-type',
      `application/x-git-upload-pack-${isListing ? 'advertisement' : 'result'}`,
    );
    if (isListing) response.write(`${packet('# service=git-upload-pack\n')}0000`);
    if (name === 'endless') {
      if (isListing)
        return response.end(`${packet(`${commit} HEAD\0shallow side-band-64k multi_ack_detailed\n`)}0000`);
      return request.toArray().then((body) => {
        if (String(body).includes('done')) Readable.from(endlessPack()).pipe(response);
        else response.end('0000');
      });
    }
    const args = [
      'upload-pack',
      '--stateless-rpc',
      ...(isListing ? ['--advertise-refs'] : []),
      source.folder,
    ];
    const git = spawn('git', args, { env: orca.env });
    request.pipe(git.stdin);
    git.stdout.pipe(response);
  });
  const url = `https://127.0.0.1:${await listen(server)}`;
  const add = (name) => orca.start(['skill', 'add', `${url}/${name}`]);
  const folder = `${orca.home}/run/sandboxes`;
  const leftovers = () => fs.readdirSync(folder);
  async function cleanedUp() {
    const watcher = fs.watch(folder).unref();
    while (leftovers().length > 0) await once(watcher, 'change');
    watcher.close();
  }

  expect((await orca.json(['skill', 'add', `${url}/source`])).skills).toMatchObject([
    { id: 'pdf', pin: { commit } },
  ]);
  expect((await add('private').done).stderr).toContain('needs a login');
  expect((await add('endless').done).stderr).toContain('larger than 200 MiB');
  expect(leftovers()).toEqual([]);

  const interrupted = add('silent');
  const [socket] = await once(server, 'silent');
  interrupted.child.kill('SIGINT');
  await new Promise((resolve) => socket.on('close', resolve));
  await cleanedUp();

  const cutOff = add('silent');
  const [orphan] = await once(server, 'silent');
  await orca.killDaemon();
  orphan.destroy();
  await cutOff.done;
  await orca.json(['skill', 'list']);
  await cleanedUp();
});
