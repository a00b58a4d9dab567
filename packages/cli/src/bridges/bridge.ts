// A bridge's way to the daemon, with the flags that it was started with.
import type { Caller, Method, Overrides, Params, Result, SessionEvent, SessionView } from '@orca/protocol';
import { withoutRewound } from '@orca/protocol/view';
import { callDaemon, callOnce } from '../connection/connect.ts';
import { SessionLink } from '../connection/session-link.ts';
import { readSession } from '../sessions/read.ts';
import { Thread } from './thread.ts';

export interface Sender {
  caller: Caller;
  overrides: Overrides;
}

/** Where a client wants to work. */
export interface Place {
  cwd?: string;
  addDirs?: string[];
}

export class Bridge {
  constructor(
    private readonly name: string,
    private readonly flags: Sender,
  ) {}

  sender({ cwd = this.flags.caller.cwd, addDirs = [] }: Place = {}): Sender {
    const { caller, overrides } = this.flags;
    return {
      caller: { ...caller, cwd },
      overrides: { ...overrides, addDirs: [...(overrides.addDirs ?? []), ...addDirs] },
    };
  }

  /** On a connection of its own, so that it reaches whichever daemon runs now. */
  call<M extends Method>(method: M, params: Params<M>): Promise<Result<M>> {
    return callOnce(this.name, method, params);
  }

  async create(place: Place): Promise<Thread> {
    const sender = this.sender(place);
    return new Thread(
      this.name,
      new SessionLink(await callDaemon(this.name, 'session/create', sender)),
      sender,
    );
  }

  async read(session: string, withHistory: boolean): Promise<{ view: SessionView; history: SessionEvent[] }> {
    const { client, view, events } = await readSession(this.name, session, this.flags.caller.cwd);
    try {
      const history: SessionEvent[] = [];
      if (withHistory) for await (const event of events) history.push(event);
      return { view, history: withoutRewound(history) };
    } finally {
      client.close();
    }
  }

  /** Follows a session from just after `view`. It keeps its mode and model. */
  async join(view: SessionView, place: Place): Promise<Thread> {
    const { client } = await callDaemon(this.name, 'session/attach', {
      session: view.id,
      afterSeq: view.lastSeq,
    });
    const link = new SessionLink({ client, result: { session: view } });
    return new Thread(this.name, link, this.sender({ ...place, cwd: view.cwd }));
  }
}
