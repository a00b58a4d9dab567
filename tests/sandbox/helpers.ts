// Runs of `orca exec` in its default mode.
import fs from 'node:fs';
import path from 'node:path';
import { expect } from 'vitest';
import { payloads } from '../exec/helpers.ts';
import { bash, say } from '../support/model.ts';

/** Has no shape that masking would know, so only the sandbox can keep it from the model. */
export const CANARY = 'canary-in-the-mine';

export const sh = (command, more = {}) => bash(command, { yield_time_ms: 30_000, ...more });

const asStep = (step) => (typeof step === 'string' ? sh(step) : step);

function resultsOf(model) {
  return model.results.map((text) => {
    const result = text.startsWith('{') ? JSON.parse(text) : { output: text };
    return { ...result, text };
  });
}

/** Plays steps that must need no approval. A string is a command. Returns the results, with the `run`. */
export async function unasked(orca, steps, options = {}) {
  const run = await orca.play(steps.map(asStep), { mode: 'auto-edit', ...options });
  expect(payloads(run, 'approval.requested')).toEqual([]);
  expect(run.code, run.stderr).toBe(0);
  return Object.assign(resultsOf(orca.model), { run });
}

/** Plays steps while a user gives each question the same `answer`, such as `allow --save`. */
export async function attended(orca, steps, answer, { args = [], ...options } = {}) {
  orca.model.script(...steps.map(asStep), say('done'));
  const run = orca.startWaiting(args, options);
  const [verb, ...flags] = answer.split(' ');
  const asked = [];
  for (;;) {
    const next = () => payloads(run, 'approval.requested')[asked.length];
    await run.until(() => next() || payloads(run, 'session.completed')[0]);
    if (!next()) break;
    asked.push(next());
    await orca.json(['approvals', verb, asked.at(-1).id, ...flags], { env: options.env });
  }
  expect((await run.done).code, run.stderr).toBe(0);
  return Object.assign(resultsOf(orca.model), { run, asked });
}

export function expectSuccess(results) {
  expect(results.filter(({ exit_code }) => exit_code !== 0).map(({ text }) => text)).toEqual([]);
}

export function expectNoLeak(orca, run) {
  expect(orca.model.requests.at(-1).text).not.toContain(CANARY);
  expect(run.stdout + run.stderr).not.toContain(CANARY);
}

/** Runs a script as the user would, outside Orca. */
export async function outside(orca, script, options = {}) {
  const { code, stdout, stderr } = await orca.spawn('bash', ['-ec', script], options).done;
  expect(code, stdout + stderr).toBe(0);
  return stdout;
}

export function writeProgram(orca, name, script) {
  orca.write({ [name]: `#!/bin/bash\n${script}\n` });
  fs.chmodSync(orca.path(name), 0o755);
}

/** Puts a program on the user's PATH, outside the workspace. */
export function install(orca, name, script) {
  const folder = path.join(orca.userHome, 'bin');
  writeProgram(orca, path.join(folder, name), script);
  if (!orca.env.PATH.startsWith(folder)) orca.env.PATH = `${folder}:${orca.env.PATH}`;
}

export const IDENTITY = '[user]\nname = test\nemail = test@example.invalid\n[init]\ndefaultBranch = main\n';

/** Makes the workspace a repository with one commit. */
export function repository(orca, files = { 'a.txt': 'one\n' }, gitconfig = '') {
  orca.write({ ...files, '../home/.gitconfig': IDENTITY + gitconfig });
  orca.git('init');
  orca.git('add', '-A');
  orca.git('commit', '-m', 'first');
}
