// Signs a commit or tag outside the sandbox. git inside takes this for gpg, and gets only the signature.

import { randomUUID } from 'node:crypto';
import { rmSync, writeFileSync } from 'node:fs';
import { messageOf, OrcaError } from '@orca/protocol/errors';
import { expandHome } from '@orca/protocol/text';
import { HostGit } from '../git/host-git.ts';
import { findProgram, runOnHost } from '../host-programs.ts';
import type { Repository } from '../view/guards.ts';
import { type Errand, say, UNTRUSTED_CONFIG, withPermit } from './errand.ts';

const TICKET = 'ORCA_SIGNING_TICKET';
const SIGNED_OBJECT = /^(tree|object) [0-9a-f]{40,64}\n/;
const PROGRAMS = new Map(Object.entries({ openpgp: 'gpg', x509: 'gpgsm', ssh: 'ssh-keygen' }));

interface Job {
  /** Read before the git command could change it. Undefined if commands can write part of it. */
  config?: Map<string, string>;
  /** Of the git command, which would swallow what its signing program says. */
  onOutput: Errand['onOutput'];
}

export class Signer {
  /** One for each git command that is running. */
  readonly #jobs = new Map<string, Job>();

  async prepare({ view, onOutput }: Errand, { root, commonDir }: Repository) {
    const git = new HostGit(view.host, root);
    const trusted = await git.trustedConfig(commonDir);
    const config = new Map(trusted ?? (await git.config()));
    const ticket = randomUUID();
    this.#jobs.set(ticket, { config: trusted && config, onOutput });
    const shim = `${view.scratch.own.inside}/bin/orca-sign`;
    const wishes = [...config].filter(([key]) => /^(commit|tag)\.gpgsign$/.test(key));
    return {
      settings: {
        ...Object.fromEntries(wishes),
        'gpg.format': 'openpgp',
        'gpg.program': shim,
        'gpg.openpgp.program': shim,
      },
      env: { [TICKET]: ticket },
      end: () => this.#jobs.delete(ticket),
    };
  }

  async sign(errand: Errand): Promise<number> {
    const { request, input } = errand;
    const job = this.#jobs.get(request.env[TICKET] ?? '');
    if (!job || !request.args.includes('-bsau') || !SIGNED_OBJECT.test(input.toString('latin1', 0, 80))) {
      throw new OrcaError('In the sandbox, git can sign commits and tags, and can verify nothing.');
    }
    const said: Buffer[] = [];
    const onOutput: Errand['onOutput'] = (stream, bytes) =>
      stream === 'stdout' ? errand.onOutput(stream, bytes) : said.push(bytes);
    const code = await this.#signWith(job, { ...errand, onOutput }).catch((error) => {
      say({ onOutput }, messageOf(error));
      return 1;
    });
    if (code === 0) errand.onOutput('stderr', Buffer.from('\n[GNUPG:] SIG_CREATED \n'));
    else job.onOutput('stderr', Buffer.concat(said));
    return code;
  }

  async #signWith({ config }: Job, errand: Errand): Promise<number> {
    const { input, view, signal, onOutput } = errand;
    if (!config) throw new OrcaError(UNTRUSTED_CONFIG);
    const format = config.get('gpg.format') ?? 'openpgp';
    const named =
      config.get(`gpg.${format}.program`) ?? (format === 'openpgp' ? config.get('gpg.program') : undefined);
    const program = findProgram(named ?? PROGRAMS.get(format) ?? '', view.host);
    if (!program) throw new OrcaError(`The program that signs in the ${format} format is not installed.`);
    const key = config.get('user.signingkey') ?? (format === 'ssh' ? '' : `<${config.get('user.email')}>`);
    if (!key) throw new OrcaError('Signing with an SSH key needs user.signingKey in your git config.');

    const subject = /\n\n(.{0,200})/.exec(input.toString())?.[1] ?? '';
    return withPermit(errand, [{ kind: 'credentials', use: 'git sign' }], `sign "${subject}"`, async () => {
      const keyFile = `${view.scratch.root}/${randomUUID()}.pub`;
      const literal = format === 'ssh' ? /^(?:key::|(?=ssh-))(.*)/.exec(key)?.[1] : undefined;
      if (literal) writeFileSync(keyFile, literal);
      const sshKey = literal ? keyFile : expandHome(key, view.spec.userHome);
      const args =
        format === 'ssh' ? ['-Y', 'sign', '-n', 'git', '-f', sshKey] : ['--status-fd=2', '-bsau', key];
      const { code } = await runOnHost([program, ...args], { env: view.git.env, input, signal, onOutput });
      rmSync(keyFile, { force: true });
      return code;
    });
  }
}
