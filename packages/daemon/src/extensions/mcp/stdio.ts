// The SDK's transport, over a program that a runner hosts.

import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import { waitFor } from '@orca/protocol/wait';
import { readLines } from '../../sandbox/lines.ts';
import type { ProgramChannel } from '../../sandbox/runner-process.ts';
import { MAX_MESSAGE_BYTES, sdk } from './sdk.ts';

/** To end by itself, once its input has. */
const GRACE_MS = 300;
const MAX_STDERR = 2000;

export interface Link {
  transport: Transport;
  /** Resolves with what the server had to say of its end, if anything. */
  close(): Promise<string>;
}

/** `onLost` gets the cause when the server ends unasked. */
export function stdioLink(program: ProgramChannel, onLost: (cause: string) => void): Link {
  const transport: Transport = {
    async start() {
      readLines(program.output, MAX_MESSAGE_BYTES, (line) => {
        // Many servers print a banner or a log between their messages.
        if (!line.trimStart().startsWith('{')) return;
        try {
          transport.onmessage?.(sdk().deserializeMessage(line));
        } catch (error) {
          transport.onerror?.(error as Error);
        }
      });
    },
    send: async (message) => void program.write(sdk().serializeMessage(message)),
    close: async () => transport.onclose?.(),
  };
  program.output.on('error', () => onLost(`It sent a message of over ${MAX_MESSAGE_BYTES / 2 ** 20} MiB.`));
  void program.exited.then(({ exitCode }) => onLost(`It exited with code ${exitCode}.`));
  return {
    transport,
    async close() {
      program.write(null);
      await waitFor(program.exited, GRACE_MS);
      program.kill();
      const stderr = (await program.exited).stderr.trim();
      // From the start of a line, since half of a secret would not be masked.
      const end = stderr.length > MAX_STDERR ? stderr.slice(-MAX_STDERR).replace(/^.*\n/, '') : stderr;
      return end && `Its stderr ends with:\n${end}`;
    },
  };
}
