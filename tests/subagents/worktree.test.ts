import fs from 'node:fs';
import { expect } from 'vitest';
import { Client } from '../daemon/client.ts';
import { internet } from '../network/servers.ts';
import { bash, call, say } from '../support/model.ts';
import { test } from '../support/orca.ts';
import { repository } from '../worktrees/helpers.ts';
import { delegate, resultsOf, scriptAgents, startedIds, subagent, waitForAll } from './helpers.ts';

test('work in a worktree is kept on its branch, taken up again and merged; an unchanged one goes', async ({
  orca,
  model,
}) => {
  orca.write({ 'a.txt': 'old\n', secret: 'hidden words' });
  orca.git('init', '-q');
  orca.git('config', 'user.name', 'test');
  orca.git('config', 'user.email', 'test@example.invalid');
  orca.git('add', '.');
  orca.git('commit', '-qm', 'first');
  const isolation = 'worktree';
  const lastWait = (request) => JSON.parse(resultsOf(request).at(-1)).tasks;
  let [first, idle, untouched] = [];
  const seen = scriptAgents(model, {
    go: [
      {
        calls: [subagent('change', { isolation }), subagent('idle', { isolation })].flatMap((it) => it.calls),
      },
      waitForAll,
      (request) => {
        [first, idle] = lastWait(request);
        untouched = orca.read('a.txt');
        return subagent('more', { resume_from: first.task_id });
      },
      (request) => call('task_wait', { task_ids: startedIds(request).slice(-1) }),
      (request) => bash(/take it with `(.*?)`/.exec(lastWait(request)[0].worktree.summary)[1]),
      say('done'),
    ],
    change: [bash(`echo new > a.txt; echo out > ${orca.workspace}/escaped; cat secret`), say('changed')],
    idle: [call('read_file', { path: 'secret' }), say('nothing')],
    more: [bash('cp a.txt b.txt'), say('more')],
  });
  const run = await orca.run(['exec', '--deny', `read:${orca.workspace}/secret`, 'go']);
  expect(run.code, run.stderr).toBe(0);
  expect([untouched, idle.worktree, orca.exists('escaped')]).toEqual(['old\n', undefined, false]);
  expect([orca.read('a.txt'), orca.read('b.txt')]).toEqual(['new\n', 'new\n']);
  expect(fs.readdirSync(`${first.worktree.path}/..`)).toHaveLength(1);
  expect(seen.idle[1].text + seen.change[1].text).not.toContain('hidden words');
});

test("a worktree gets its setup only once that is approved, and the script's questions reach the user", async ({
  orca,
  model,
}) => {
  await internet(orca);
  const setup = 'echo built > deps; curl -s http://registry.invalid || true';
  repository(orca, {
    'orca.yaml': `scripts:\n  setup: ${setup}\n`,
    '.gitignore': 'deps\nlocal\n',
    '.worktreeinclude': 'local\n',
    local: 'copied\n',
  });
  const look = [bash('cat deps local'), say('seen')];
  const seen = scriptAgents(model, {
    unasked: delegate(subagent('bare', { isolation: 'worktree' })),
    asked: delegate(subagent('ready', { isolation: 'worktree' })),
    bare: look,
    ready: look,
  });
  expect((await orca.run(['exec', 'unasked'])).code).toBe(0);
  expect(seen.bare[0].text).toContain('orca.yaml is not approved');
  expect(resultsOf(seen.bare[1])[0]).not.toMatch(/built|copied/);

  const client = await Client.open(orca);
  await client.startTurn(orca, 'asked', { mode: 'auto-edit', approvals: 'wait' });
  const question = async (at) =>
    (await client.until(() => client.events.filter((it) => it.approval)[at])).approval;
  const consent = await question(0);
  expect(consent.preview).toContain(setup);
  await client.call('approval/answer', { id: consent.id, decision: 'allow' });
  const connection = await question(1);
  expect(connection.target).toBe('registry.invalid:80');
  await client.call('approval/answer', { id: connection.id, decision: 'deny' });
  await client.event('turn.ended');
  expect(resultsOf(seen.ready[1])[0]).toContain('built\\ncopied');
  expect(await orca.json(['worktree', 'list'])).toEqual([]);
});
