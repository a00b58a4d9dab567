import { PassThrough } from 'node:stream';
import { expect, test } from 'vitest';
import { upgrade } from './web-socket.ts';

/** A socket whose peer says all of this in one read. */
function answering(...parts) {
  const socket = new PassThrough({ write: (_bytes, _encoding, done) => done() });
  socket.push(Buffer.concat(parts.map((part) => Buffer.from(part))));
  return socket;
}

test('a close frame that comes with the answer to the upgrade is read', async () => {
  const socket = answering(
    'HTTP/1.1 101 Switching Protocols\r\nUpgrade: websocket\r\n\r\n',
    [0x88, 2, 3, 244],
  );
  expect(await (await upgrade(socket, {})).closed).toBe(1012);
});

test('a refusal rejects, and closes the socket', async () => {
  const socket = answering('HTTP/1.1 401 Unauthorized\r\n\r\n');
  await expect(upgrade(socket, {})).rejects.toThrow('refused');
  expect(socket.destroyed).toBe(true);
});
