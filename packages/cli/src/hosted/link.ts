// Follows a hosted session's state, and puts its questions to the user.
import { EventEmitter, once } from 'node:events';
import type { SessionView } from '@orca/protocol';
import { foldView } from '@orca/protocol/view';
import type { Client } from '../connection/client.ts';
import { canAsk, handleApprovals } from '../exec/approvals.ts';
import { notice } from '../print/terminal.ts';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** Returns the function that ends the listening. */
export function onSignal(action: () => void): () => void {
  for (const signal of SIGNALS) process.on(signal, action);
  return () => {
    for (const signal of SIGNALS) process.off(signal, action);
  };
}

export class HostedLink extends EventEmitter<{ change: [] }> {
  /** Those that the user has yet to see. */
  readonly warnings: string[] = [];
  #closedWith?: Error;

  private constructor(
    readonly client: Client,
    public view: SessionView,
  ) {
    super();
    client.listen((notification) => {
      if (notification.method !== 'session/event') return;
      const { event } = notification.params;
      if (event.type === 'warning') this.warnings.push(event.message);
      if (event.seq > this.view.lastSeq) this.view = foldView(this.view, event);
      this.emit('change');
    });
    void client.closed.then((error) => {
      this.#closedWith = error;
      this.emit('change');
    });
  }

  static async open(client: Client, session: string): Promise<HostedLink> {
    return new HostedLink(client, (await client.call('session/attach', { session })).session);
  }

  get hasEnded(): boolean {
    return this.view.state === 'idle';
  }

  /** Shows warnings and asks questions, line by line, until the session ends or is as wanted, or a signal comes. */
  async attend(isEnough: (view: SessionView) => boolean, { stopsIfInterrupted = false } = {}): Promise<void> {
    const questions = handleApprovals(this.client, canAsk());
    let [shown, isInterrupted] = ['', false];
    const stopListening = onSignal(() => {
      if (stopsIfInterrupted) this.client.call('turn/cancel', { session: this.view.id }).catch(() => {});
      else isInterrupted = true;
      this.emit('change');
    });
    try {
      for (;;) {
        const [approval] = this.view.approvals;
        if (shown !== approval?.id) questions.dismiss();
        for (const warning of this.warnings.splice(0)) notice(warning);
        if (approval && shown !== approval.id) questions.show(approval);
        shown = approval?.id ?? '';
        if (this.hasEnded || isInterrupted || isEnough(this.view)) return;
        if (this.#closedWith) throw this.#closedWith;
        await once(this, 'change');
      }
    } finally {
      questions.dismiss();
      stopListening();
    }
  }
}
