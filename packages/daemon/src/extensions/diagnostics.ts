// Tells the model, for one turn, which errors its edits have introduced.

import { count } from '@orca/protocol/phrases';
import { clip, shellWord } from '@orca/protocol/text';
import { waitFor } from '@orca/protocol/wait';
import type { DiagnosticsSettings } from '../config/diagnostics.ts';
import { isInside } from '../config/files.ts';
import type { AuditFacts } from '../gate/audit.ts';
import { decide } from '../gate/decide.ts';
import { type Policy, unreadablePaths } from '../gate/policy.ts';
import { readLine } from '../gate/shell/read-line.ts';
import { describeRule } from '../gate/verdict.ts';
import { visible } from '../sandbox/runner/text.ts';
import type { Sandbox } from '../sandbox/sandbox.ts';
import type { LanguageServer, Requests, Results } from '../sandbox/wire.ts';
import type { Masker } from '../secrets/masker.ts';
import { displayPath } from '../workspace/paths.ts';
import { findServer } from './language-servers.ts';

const MAX_SHOWN = 10;
const MESSAGE_LENGTH = 400;

export interface DiagnosticsOptions {
  settings: DiagnosticsSettings;
  sandbox: Sandbox;
  masker: Masker;
  cwd: string;
  signal: AbortSignal;
  policy(): Policy;
  audit(facts: AuditFacts): void;
  /** A line for the user. */
  warn(message: string): void;
}

/** A check whose result the model has not been given. */
interface Untold {
  cancellation: AbortController;
  /** Undefined while the server is at work. */
  report?: string;
}

export class Diagnostics {
  /** By server. */
  readonly #untold = new Map<string, Untold>();

  constructor(private readonly options: DiagnosticsOptions) {
    options.signal.addEventListener('abort', () => {
      for (const { cancellation } of this.#untold.values()) cancellation.abort();
    });
  }

  /** What to add to the result of an edit. It never rejects, and what takes too long comes as a notice. */
  readonly after = async (path: string): Promise<string> => {
    const { settings, sandbox, signal } = this.options;
    if (!settings.isEnabled || signal.aborted) return '';
    const server = findServer(path, settings.servers, sandbox.spec);
    const decidedBy = server && this.#leaveToRun(server);
    if (!server || !decidedBy) return '';

    // This edit may have mended what an earlier one broke, so the two are judged as one.
    const key = JSON.stringify(server);
    const earlier = this.#untold.get(key);
    earlier?.cancellation.abort();
    const check: Untold = { cancellation: new AbortController() };
    this.#untold.set(key, check);
    const request = { path, server, keepsBaseline: !!earlier && earlier.report !== '' };
    const done = this.#check(request, decidedBy, check.cancellation.signal)
      .catch(() => '')
      .then((report) => {
        check.report = report;
      });
    // A server that is behind already would make every edit wait in vain.
    if (!earlier || earlier.report !== undefined) await waitFor(done, settings.waitMs);
    if (check.report === undefined) return '';
    this.#untold.delete(key);
    return check.report && `\n${check.report}`;
  };

  takeNotices(): string[] {
    return [...this.#untold].flatMap(([key, { report }]) => {
      if (report !== undefined) this.#untold.delete(key);
      return report ? `After your recent edits, ${report}` : [];
    });
  }

  /** A server can run the project's code, so it needs what a command would. Returns what allows it. */
  #leaveToRun({ command }: LanguageServer): string | undefined {
    const policy = this.options.policy();
    const { decision, rule } = decide(readLine(command.map(shellWord).join(' '), {}).commands, policy);
    if (decision !== 'allow') return undefined;
    return rule ? describeRule(rule) : `mode ${policy.mode}`;
  }

  async #check(request: Requests['diagnose'], decidedBy: string, signal: AbortSignal): Promise<string> {
    const { sandbox, masker, audit, warn } = this.options;
    const { name, program, command } = request.server;
    const target = masker.mask([program, ...command.slice(1)].map(shellWord).join(' '));
    const onOutput = () =>
      audit({
        kind: 'call',
        ref: '',
        actor: 'orca',
        tool: 'language_server',
        target,
        decidedBy,
        outcome: 'started',
      });
    const runner = await sandbox.forCommand();
    const result = await runner
      .call('diagnose', request, { signal, onOutput })
      .finally(() => sandbox.afterCommand());
    if (result.failure)
      warn(
        `Edits are no longer checked by ${name}: ${this.#line(result.failure)}. \`[diagnostics]\` in config.toml can turn it off.`,
      );
    return this.#report(name, result);
  }

  #report(name: string, { errors, fixed }: Results['diagnose']): string {
    const { sandbox, cwd, policy } = this.options;
    const unreadable = unreadablePaths(policy());
    const readable = errors.filter(
      ({ path }) => isInside(sandbox.spec.workspace, path) && !unreadable.some((paths) => paths.test(path)),
    );
    const mended = fixed > 0 ? `${count(fixed, 'earlier error')} gone` : '';
    if (readable.length === 0) return mended && `${name} finds ${mended}, and no new one.`;
    const lines = readable
      .slice(0, MAX_SHOWN)
      .map(({ path, line, column, message }) =>
        this.#line(`${displayPath(cwd, path)}:${line}:${column}: ${message}`),
      );
    if (readable.length > MAX_SHOWN) lines.push(`(and ${readable.length - MAX_SHOWN} more)`);
    return [
      `${name} finds ${mended && `${mended}, and `}${count(readable.length, 'new error')}:`,
      ...lines,
    ].join('\n');
  }

  /** Masked before it is cut. It cannot close a note, since the project's code can choose its words. */
  #line(text: string): string {
    const masked = this.options.masker.mask(visible(text));
    return clip(masked.replace(/\s+/g, ' ').replaceAll('orca-note', 'orca note').trim(), MESSAGE_LENGTH);
  }
}
