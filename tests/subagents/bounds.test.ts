import fs from 'node:fs';
import { expect } from 'vitest';
import { Client } from '../daemon/client.ts';
import { bash, call, hang, say, together } from '../support/model.ts';
import { test } from '../support/orca.ts';
import { META } from '../workflows/helpers.ts';
import { delegate, resultsOf, scriptAgents, startedIds, subagent } from './helpers.ts';

test.for(['auto-edit', 'full-auto'])(
  "a reviewer's commands change nothing in %s",
  async (mode, { orca, model }) => {
    orca.write({ file: 'words' });
    orca.configure(`[[hooks]]\nevent = "pre_tool_use"\ntool = "bash"\ncommand = "echo >> hooked"`);
    fs.mkdirSync(`${orca.home}/agents`);
    fs.writeFileSync(
      `${orca.home}/agents/a.md`,
      '---\nname: picky\ndescription: d\nextends: code_reviewer\n---\n',
    );
    const seen = scriptAgents(model, {
      go: delegate(
        subagent('review', { subagent_type: 'code_reviewer' }),
        subagent('pick', { subagent_type: 'picky' }),
        subagent('work'),
      ),
      review: [
        together(
          bash('cat file; rm file'),
          bash('rm file', { unsandboxed: true }),
          bash('rm file', { readOnly: false }),
        ),
        say('ok'),
      ],
      pick: [
        bash('sleep 0.1; touch late', { yield_time_ms: 0 }),
        (request) => call('task_wait', { task_ids: [/cmd_\w+/.exec(resultsOf(request)[0])[0]] }),
        say('ok'),
      ],
      work: [bash('touch made'), say('ok')],
    });
    expect(await orca.run(['exec', '--mode', mode, 'go'])).toMatchObject({ code: 0 });
    expect(resultsOf(seen.review[1])).toEqual(
      [/words.*is read-only/s, /Unknown argument/, /Unknown argument/].map((it) => expect.stringMatching(it)),
    );
    expect(resultsOf(seen.pick[2])[1]).toContain('Read-only file system');
    expect(['file', 'late', 'made', 'hooked'].map((name) => orca.exists(name))).toEqual([
      true,
      false,
      true,
      true,
    ]);
  },
);

test('the subagents of all sessions share one limit, and a stop frees it', async ({ orca, model }) => {
  orca.configure('[subagents]\nmax_live_tasks = 1\n');
  const seen = scriptAgents(model, {
    first: delegate(subagent('slow')),
    slow: [hang()],
    second: [subagent('quick'), say('done')],
    third: delegate(subagent('quick')),
    quick: [say('ok')],
  });
  const first = (await orca.run(['exec', '--detach', 'first'])).stdout.trim();
  await model.request(3);
  expect(await orca.json(['daemon', 'status'])).toMatchObject({ turns: 2, tasks: 0 });
  await orca.run(['exec', 'second']);
  expect(resultsOf(seen.second[1])[0]).toContain('max_live_tasks');
  await orca.json(['sessions', 'stop', first]);
  await orca.run(['exec', 'third']);
  expect(seen.quick).toHaveLength(1);
});

test('a turn that outlasts the daemon learns why its child stopped, and how to go on', async ({
  orca,
  model,
}) => {
  orca.write({ [`${orca.home}/agents/a.md`]: '---\nname: a\ndescription: d\ntools: Read, Grepp\n---\n' });
  const seen = scriptAgents(model, {
    go: [
      subagent('twin', { context: 'fork' }),
      async () => {
        await model.request(3);
        return bash('touch asked');
      },
      say('done'),
    ],
    twin: [hang()],
  });
  const run = orca.startWaiting(['--mode', 'suggest']);
  const { id } = (await run.event('approval.requested')).payload;
  expect((await orca.run(['daemon', 'stop'])).stdout).toMatch(/interrupted 1 turn.*kept 1 waiting approval/);
  await orca.json(['approvals', 'allow', id]);
  const client = await Client.open(orca);
  await client.call('session/attach', { session: 'latest', afterSeq: 0 });
  await client.event('turn.ended');
  expect((await client.event('warning')).message).toMatch(/no tool: grepp\.$/);
  expect(seen.twin[0].body.messages.at(-2).content).toContain('are not yours');
  expect(seen.go[2].body.messages.at(-1).content).toContain('The daemon was stopped. resume_from');
  expect((await orca.run(['rewind', startedIds(seen.go[1])[0], '--yes'])).stderr).toContain('no checkpoints');
  await orca.run(['daemon', 'stop']);
  expect((await orca.run(['daemon', 'logs'])).stdout).not.toContain('error');
});

test('workflows are bounded, and lose a grant that was for the turn that started them', async ({
  orca,
  model,
}) => {
  const outside = `${orca.root}/outside`;
  fs.mkdirSync(outside);
  const flow = (job) => call('Workflow', { script: `${META}export default await agent('${job}');` });
  const client = await Client.open(orca);
  const seen = scriptAgents(model, {
    go: [
      call('request_permissions', { reason: 'r', permissions: { fileSystem: { write: [outside] } } }),
      together(flow('late'), ...Array.from({ length: 8 }, () => flow('idle'))),
      say('done'),
    ],
    idle: Array(7).fill(hang()),
    late: [() => client.event('turn.ended').then(() => bash(`touch ${outside}/f`)), say('ok')],
  });
  await client.startTurn(orca, 'go', { mode: 'auto-edit', interactive: true });
  await client.call('approval/answer', {
    id: (await client.event('approval.requested')).approval.id,
    decision: 'allow',
  });
  await client.event('turn.ended');
  while (seen.late.length < 2) await model.request(model.requests.length + 1);
  expect(resultsOf(seen.go[2]).at(-1)).toContain('8 workflows');
  expect(resultsOf(seen.go[1])[0]).toMatch(/^Granted/);
  expect(resultsOf(seen.late[1])[0]).toContain('cannot touch');
  expect(fs.readdirSync(outside)).toEqual([]);
});
