// A WebSocket on a Unix socket. ws frames the messages. Its own client would load Node's HTTP and crypto modules for
// the handshake, which takes a sixth of a short command's time, and guards against proxies that cannot be here.
import type { Socket } from 'node:net';
import { Receiver, Sender } from 'ws';

const UPGRADE = {
  host: 'orca',
  connection: 'Upgrade',
  upgrade: 'websocket',
  'sec-websocket-version': '13',
  'sec-websocket-key': 'AAAAAAAAAAAAAAAAAAAAAA==',
};

const ACCEPTED = /^HTTP\/1\.1 101 .*?\r\n\r\n/s;

export interface WebSocket {
  send(text: string): void;
  onMessage(listener: (text: string) => void): void;
  /** Resolves with the peer's close code, if it gave one. */
  closed: Promise<number | undefined>;
}

/** Rejects if the socket fails or the peer refuses. */
export function upgrade(socket: Socket, headers: Record<string, string>): Promise<WebSocket> {
  const lines = Object.entries({ ...UPGRADE, ...headers }).map(([name, value]) => `${name}: ${value}\r\n`);
  socket.write(`GET / HTTP/1.1\r\n${lines.join('')}\r\n`);

  let closeCode: number | undefined;
  const sender = new Sender(socket, {}, (mask) => mask.fill(0));
  const receiver = new Receiver()
    .on('error', () => socket.destroy())
    .on('conclude', (code: number) => {
      closeCode = code;
      socket.destroy();
    });
  const webSocket: WebSocket = {
    send: (text) => sender.send(text, { fin: true, mask: true }),
    onMessage: (listener) => receiver.on('message', (data: Buffer) => listener(data.toString())),
    closed: new Promise((resolve) => socket.on('close', () => resolve(closeCode))),
  };

  return new Promise((resolve, reject) => {
    // The daemon answers in one write. If it is stopping, its close frame can come in the same read.
    socket.once('data', (bytes) => {
      const [answer] = ACCEPTED.exec(bytes.toString('latin1')) ?? [];
      if (!answer) return void socket.destroy();
      receiver.write(bytes.subarray(answer.length));
      socket.on('data', (frames) => receiver.write(frames));
      resolve(webSocket);
    });
    socket.on('error', reject).on('close', () => reject(new Error('The upgrade was refused.')));
  });
}
