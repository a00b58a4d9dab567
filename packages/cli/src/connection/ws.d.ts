// ws exports its two framing classes, but its type package leaves them out.
import type { Duplex, Writable } from 'node:stream';

declare module 'ws' {
  export class Receiver extends Writable {}

  export class Sender {
    constructor(socket: Duplex, extensions: object, generateMask: (mask: Buffer) => void);
    send(text: string, options: { fin: boolean; mask: boolean }): void;
  }
}
