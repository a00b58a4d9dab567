// Approvals of runs that have no terminal to ask on.
import { expect } from 'vitest';
import { Client } from '../daemon/client.ts';
import { closing, payloads } from '../exec/helpers.ts';
import { daemonWithHeldClock } from '../support/clock.ts';
import { bash, say, together } from '../support/model.ts';
import { test } from '../support/orca.ts';

const SUGGEST = ['exec', '--mode', 'suggest'];
const WAITING = [...SUGGEST, '--output-format', 'jsonl', '--wait-for-approval'];

const asked = async (run, target) =>
  (await run.event('approval.requested', (approval) => approval.target === target)).payload.id;

test('with nobody to ask, the call is denied and the run exits 3', async ({ orca, model }) => {
  model.script(together(bash('touch a'), bash('touch b')), bash('touch a'));
  const run = await orca.run([...SUGGEST, '--output-format', 'jsonl', 'go']);
  expect([run.code, closing(run).status]).toEqual([3, 'approval_required']);
  const [request] = payloads(run, 'approval.requested');
  expect(request).toMatchObject({ action: 'shell', tool: 'bash', target: 'touch a' });
  expect(payloads(run, 'approval.resolved')).toMatchObject([{ id: request.id, decision: 'deny' }]);
  expect(payloads(run, 'tool.call.completed')).toMatchObject([{ status: 'denied' }, { status: 'cancelled' }]);

  const text = await orca.run([...SUGGEST, 'go']);
  expect(text).toMatchObject({ code: 3, stdout: '', stderr: expect.stringContaining('--wait-for-approval') });
  expect(orca.exists('a')).toBe(false);
});

test('`orca approvals` lists, denies and allows for a run that waits', async ({ orca, model }) => {
  expect((await orca.run(['approvals'])).stdout).toBe('Nothing is waiting.\n');
  model.script(bash('touch a'), bash('touch b'), bash('touch b'), say('ok'));
  const run = orca.start([...WAITING, 'go']);
  const first = await asked(run, 'touch a');
  await run.until(({ stderr }) => stderr.includes(`orca approvals allow ${first}`));
  expect(await orca.json(['approvals'])).toMatchObject([{ id: first, workspace: orca.workspace }]);
  expect((await orca.run(['approvals', 'list'])).stdout).toContain('--save would allow: bash `touch a`');
  expect(await orca.json(['sessions'])).toMatchObject([{ state: 'waiting' }]);

  expect((await orca.run(['approvals', 'deny', first, 'not', 'now'])).stdout).toBe('Denied.\n');
  expect(await orca.run(['approvals', 'allow', first])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('answered already'),
  });
  await orca.json(['approvals', 'allow', await asked(run, 'touch b'), '--session']);
  expect((await run.done).code).toBe(0);
  expect(model.results[0]).toContain('not now');
  expect([orca.exists('a'), orca.exists('b')]).toEqual([false, true]);

  const again = (...args) => orca.play([bash('touch b')], { mode: 'suggest', args });
  expect((await again('--continue')).code).toBe(0);
  expect((await again()).code).toBe(3);
});

test('a rule is saved for every project only when asked, and only if one can cover the call', async ({
  orca,
  model,
}) => {
  model.script(bash('echo "a'), bash('touch a'), say('ok'));
  const run = orca.start([...WAITING, '--no-history', 'go']);
  const unparsed = await asked(run, 'echo "a');
  expect((await orca.run(['approvals', 'allow', unparsed, '--save'])).stderr).toContain(
    'only be allowed once',
  );
  await orca.json(['approvals', 'allow', unparsed]);
  const saved = await orca.run(['approvals', 'allow', await asked(run, 'touch a'), '--save-everywhere']);
  expect(saved.stdout).toBe('Allowed from now on, in every project: bash `touch a`\n');
  await run.done;
  expect((await orca.play([bash('touch a')], { mode: 'suggest', cwd: orca.root })).code).toBe(0);
});

test('silence never approves', async ({ orca, model }) => {
  model.script(bash('touch a'));
  const { clock } = await daemonWithHeldClock(orca);
  const run = orca.start([...WAITING, '--max-wall-time-secs', '2', 'go']);
  await run.event('approval.requested');
  clock.release();
  expect((await run.done).code).toBe(4);
  expect(payloads(run, 'approval.resolved')).toMatchObject([{ decision: 'deny' }]);
  expect([await orca.json(['approvals']), orca.exists('a')]).toEqual([[], false]);
});

test('every attached client sees an approval, and the first answer wins', async ({ orca, model }) => {
  model.script(bash('echo once >>a'), say('ok'));
  const session = (await orca.run([...SUGGEST, '--detach', 'go'])).stdout.trim();
  const clients = [await Client.open(orca), await Client.open(orca)];
  const ids = [];
  for (const client of clients) {
    await client.call('session/attach', { session });
    ids.push((await client.event('approval.requested')).approval.id);
  }
  const answers = await Promise.allSettled(
    clients.map((client, at) => client.call('approval/answer', { id: ids[at], decision: 'allow' })),
  );
  expect(answers.map(({ status }) => status).sort()).toEqual(['fulfilled', 'rejected']);
  for (const client of clients) {
    await client.event('turn.ended');
    expect(client.events.filter(({ type }) => type === 'approval.resolved')).toMatchObject([
      { id: ids[0], decision: 'allow', actor: 'client:test' },
    ]);
  }
  expect(orca.read('a')).toBe('once\n');
});
