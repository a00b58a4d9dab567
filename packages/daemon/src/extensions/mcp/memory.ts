// What a server offered when it last ran, so that a session's first request can define its tools without waiting for it.
import { hash } from 'node:crypto';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { homePaths } from '@orca/protocol/home';
import type { McpTool } from './catalog.ts';

const MAX_LENGTH = 64_000;
/** This many are too long, whatever they say. */
const MAX_TOOLS = 1000;

export interface Offer {
  tools: McpTool[] | 'too many';
  instructions?: string;
}

/** Only what the model is told comes from here. A call is judged by what the running server says. */
export class OfferMemory {
  readonly #file: string;
  #kept?: { offer?: Offer };

  /** `identity` is all that makes it this very server. */
  constructor(home: string, identity: unknown) {
    this.#file = `${homePaths(home).state}/mcp-tools/${hash('sha256', JSON.stringify(identity))}.json`;
  }

  get offer(): Offer | undefined {
    try {
      this.#kept ??= { offer: JSON.parse(readFileSync(this.#file, 'utf8')) };
    } catch {
      this.#kept = {};
    }
    return this.#kept.offer;
  }

  keep(whole: Offer): void {
    const isTooLong = whole.tools.length > MAX_TOOLS || JSON.stringify(whole).length > MAX_LENGTH;
    const offer: Offer = isTooLong ? { tools: 'too many' } : whole;
    const text = JSON.stringify(offer);
    if (text === JSON.stringify(this.offer)) return;
    this.#kept = { offer };
    try {
      mkdirSync(dirname(this.#file), { recursive: true, mode: 0o700 });
      writeFileSync(this.#file, text, { mode: 0o600 });
    } catch {
      // The next session then looks the tools up.
    }
  }
}
