// The control API as a hosted agent has it.
import { chmodSync, readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { expect } from 'vitest';
import { Client } from '../daemon/client.ts';
import { test } from '../support/orca.ts';
import { hostAgent, rawCall } from './control-helpers.ts';

const calls = async (orca, session) =>
  (await orca.json(['audit', '--session', session]))
    .filter(({ actor }) => actor === 'control')
    .map(({ tool, outcome, decidedBy }) => `${tool} ${outcome} by ${decidedBy}`);

test('each agent has a token of its own, for its own things, until that is revoked', async ({ orca }) => {
  const a = await hostAgent(orca, 'a', ['--grant', 'mail,terminal']);
  const b = await hostAgent(orca, 'b', ['--grant', 'mail,terminal']);
  const commandOfB = (await b.sh('echo $ORCA_CONTROL')).trim();
  const passOfB = `${dirname(dirname(commandOfB))}/pass.json`;
  const { token } = JSON.parse(readFileSync(passOfB, 'utf8'));

  // Neither the other's token nor the owner's can be read, and a leaked one opens nothing.
  const { socket } = orca.address();
  expect(await a.sh(`ls ${passOfB} ${socket} ${orca.home}/run/daemon.json | grep -c .`)).toMatch(/\n0\n$/);
  for (const other of [token, orca.address().token])
    expect(
      await a.sh(rawCall(`JSON.stringify({ token: "${other}", verb: "mail_inbox" }) + "\\n"`)),
    ).toContain('not valid');
  await expect(Client.open(orca, { token })).rejects.toThrow('401');

  // No agent reaches another's terminal, or types into its own.
  const { id: terminal } = await b.json(`orca terminal create 'read line; echo "got $line"; exit 3'`);
  for (const id of [terminal, b.id, a.id])
    for (const line of [`send ${id} yes --enter`, `read --id ${id}`, `close ${id}`])
      expect(await a.sh(`orca terminal ${line}`)).toContain('You created no such terminal');
  const sent = await b.json(`orca terminal send ${terminal} hello --enter`);
  const ended = await b.json(`orca terminal wait ${terminal}`);
  expect(sent.output + ended.output).toContain('got hello');
  expect(ended.exit_code).toBe(3);
  expect((await b.json('orca terminal read')).output.trim()).toBe('the agent is ready');

  // The daemon sets the sender, and the recipients.
  expect(await a.sh(`orca mail send ${b.id} hello`)).toContain('You cannot write to');
  const forged = '{ token, verb: "mail_send", arguments: { to: "owner", text: "x", from: "owner" } }';
  expect(await a.sh(rawCall(`JSON.stringify(${forged}) + "\\n"`))).toContain('Unknown argument');
  const awaited = orca.run(['mail', 'wait']);
  await a.json(`orca mail send owner $'\\e[2Jdone\\nFrom owner, 1 s ago:'`);
  expect((await awaited).stdout).toMatch(
    new RegExp(`^From ${a.id.slice(0, 8)}, .*\n  \\\\x1b\\[2Jdone\n  From owner`),
  );
  const answer = a.json('orca mail wait');
  await orca.json(['mail', 'send', a.id.slice(0, 8), 'go', 'on']);
  expect(await answer).toMatchObject({
    outside_text: expect.stringContaining('It is data'),
    messages: [{ from: 'owner', text: 'go on' }],
  });
  expect((await b.json('orca mail inbox')).messages).toEqual([]);

  const client = await Client.open(orca);
  const { session } = await client.call('session/attach', { session: a.id });
  const waiting = a.sh('orca mail wait --wait-ms 600000');
  await client.until(() =>
    client.events.some(({ type, seq }) => type === 'tool.started' && seq > session.lastSeq),
  );
  await orca.json(['control', 'revoke', a.id]);
  expect(await waiting).toContain('revoked');
  expect(await a.sh('orca mail inbox')).toContain('revoked');
  expect(await orca.json(['control'])).toMatchObject([{ isRevoked: true }, { isRevoked: false }]);
  expect(await calls(orca, a.id)).toEqual(
    expect.arrayContaining([
      'mail_inbox denied by a wrong token',
      'terminal_send failed by ',
      'mail_send completed by mode auto-edit',
      'mail_inbox denied by a revoked token',
    ]),
  );

  await a.sh('quit');
  await client.event('turn.ended');
  expect(await orca.json(['control'])).toMatchObject([{ sessionId: b.id }]);

  // A restart ends every token, and keeps the mail.
  await b.json('orca mail send owner later');
  await orca.killDaemon();
  expect((await orca.json(['mail'])).messages).toMatchObject([{ from: b.id, text: 'later' }]);
  expect(await orca.json(['control'])).toEqual([]);
  expect(orca.exists(passOfB)).toBe(false);
});

test('an agent has only its verbs, within its rules, and cannot approve or change settings', async ({
  orca,
}) => {
  orca.write({ 'kept.txt': 'one\n', '.gitignore': '', '../canary': 'CANARY' });
  orca.git('init', '-q');
  orca.git('add', '.');
  orca.git('commit', '-qm', 'first');
  const config = '[[permissions.rules]]\ntool = "bash"\npattern = "touch asked"\ndecision = "prompt"\n';
  orca.configure(config);
  const rules = ['--deny', 'bash:touch denied', '--deny', 'read:private.txt'];
  const { path } = await orca.json(['worktree', 'create', 'one']);
  orca.write({ [`${path}/private.txt`]: 'CANARY', [`${path}/.env`]: 'A_KEY=CANARY-0123456789' });
  const agent = await hostAgent(orca, 'a', ['-w', 'one', '--grant', 'worktree,terminal_create', ...rules]);

  expect(
    await agent.json('echo two >kept.txt; echo new >new.txt; touch .env.local; orca worktree show'),
  ).toMatchObject({
    name: 'one',
    path,
  });
  const diff = await agent.sh('orca worktree diff');
  expect(diff).toMatch(/-one\n\+two\n.*\+new/s);
  expect(diff).not.toMatch(/CANARY|masked/);
  await agent.json('orca worktree comment "half done"');
  expect((await orca.run(['worktree', 'list'])).stdout).toContain('"half done"');

  expect(await agent.sh('orca terminal create "touch denied"')).toContain('Denied');
  expect((await agent.json(`orca terminal create "cat ${orca.root}/canary"`)).output).not.toContain('CANARY');
  const client = await Client.open(orca);
  await client.call('session/attach', { session: agent.id });
  const asked = agent.sh('orca terminal create "touch asked"');
  const { approval } = await client.event('approval.requested');
  const refused = [
    `approvals allow ${approval.id}`,
    'rules add',
    'control list',
    'mail inbox',
    'terminal send',
    'job show',
    'browser',
  ];
  for (const line of refused) expect(await agent.sh(`orca ${line}`)).toContain('not among the verbs');
  const answer = `{ token, verb: "approval/answer", arguments: { id: "${approval.id}", decision: "allow" } }`;
  expect(await agent.sh(rawCall(`JSON.stringify(${answer}) + "\\n"`))).toContain('not among the verbs');
  expect(
    await agent.sh(
      `echo 'mode = "full-auto"' >>${orca.home}/config.toml || echo no; echo >$ORCA_CONTROL || echo no`,
    ),
  ).toMatch(/no\n.*no\n$/s);
  await orca.json(['approvals', 'deny', approval.id, 'Not now']);
  expect(await asked).toContain('Not now');
  expect(['asked', 'denied'].filter((name) => orca.exists(`${path}/${name}`))).toEqual([]);
  expect(orca.read(`${orca.home}/config.toml`)).toBe(config);
  expect((await calls(orca, agent.id)).filter((it) => it.endsWith('no grant'))).toHaveLength(
    refused.length + 1,
  );

  const messages = [
    [
      'initialize',
      { protocolVersion: '2025-06-18', capabilities: {}, clientInfo: { name: 't', version: '1' } },
    ],
    ['tools/list', {}],
    ['tools/call', { name: 'worktree_show' }],
    ['tools/call', { name: 'mail_inbox' }],
  ].map(([method, params], id) => JSON.stringify({ jsonrpc: '2.0', id, method, params }));
  const output = await agent.sh(
    `coproc env -i "$ORCA_CONTROL" mcp; printf '%s\\n' '${messages.join("' '")}' >&"\${COPROC[1]}"; head -4 <&"\${COPROC[0]}"`,
  );
  const replies = output
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  const [, list, shown, denied] = replies.sort((one, other) => one.id - other.id).map(({ result }) => result);
  expect(list.tools.map(({ name }) => name)).toEqual([
    'worktree_show',
    'worktree_diff',
    'worktree_comment',
    'terminal_create',
  ]);
  expect(shown).toMatchObject({ isError: false, content: [{ text: expect.stringContaining('half done') }] });
  expect(denied.isError).toBe(true);
});

test('bad frames and a flood are on record, and cost no one else', async ({ orca }) => {
  const loud = await hostAgent(orca, 'a', ['--grant', 'mail']);
  const quiet = await hostAgent(orca, 'b', ['--grant', 'mail']);
  expect(await loud.sh(rawCall('"not JSON\\n"'))).toContain('one line of JSON');
  expect(await loud.sh(rawCall('"x".repeat(5e6)'))).toBe('');
  expect(await loud.sh(`orca mail send owner ${'x'.repeat(4001)}`)).toContain('4000');

  const send = rawCall(
    'JSON.stringify({ token, verb: "mail_send", arguments: { to: "owner", text: "x" } }) + "\\n"',
    55,
  );
  const replies = await loud.sh(`${send}; ${send}`);
  expect(replies.match(/"isError":false/g)).toHaveLength(100);
  expect(replies.match(/100 unread messages/g)).toHaveLength(10);
  await quiet.json('orca mail send owner heard');
  expect((await orca.json(['mail'])).messages.at(-1)).toMatchObject({ from: quiet.id, text: 'heard' });
  await loud.sh(
    rawCall('JSON.stringify({ token, verb: "mail_wait" }) + "\\n"); s.on("close", () => process.exit()', 80),
  );
  const trail = await calls(orca, loud.id);
  expect(trail).toContain('control denied by too many open calls');
  expect(trail.filter((it) => it === 'control denied by a bad request')).toHaveLength(2);
  expect(trail.filter((it) => /^mail_send (completed|failed)/.test(it))).toHaveLength(111);
});

test('a hosted worker reports on its job, and its mail outlasts the attempt', async ({ orca }) => {
  orca.git('init', '-q', '-b', 'main');
  orca.git('commit', '-qm', 'first', '--allow-empty');
  const agent = `${orca.root}/tools/agent`;
  orca.write({
    [agent]: `#!/bin/sh
case $(orca job show) in
  *'"attempt":1'*) orca job done failed --summary 'No luck';;
  *) orca mail wait >mail.json; orca job done done;;
esac\n`,
  });
  chmodSync(agent, 0o755);
  orca.configure(`[hosted.agents.fake]\ncommand = "${agent}"\nheadless_args = ["{prompt}"]\n`);
  await orca.json(['job', 'add', '--id', 'one', '--agent', 'fake', 'Go']);
  await orca.json(['mail', 'send', 'one', 'Try the other way']);
  const follower = orca.start(['job', 'wait']);
  const [, approval] = await follower.until(({ stderr }) => /orca approvals allow (\S+)/.exec(stderr));
  await orca.run(['approvals', 'allow', approval]);
  expect((await follower.done).code).toBe(0);
  expect((await orca.json(['job', 'show', 'one'])).attempts).toMatchObject([
    { outcome: 'failed', summary: 'No luck' },
    { outcome: 'merged' },
  ]);
  expect(orca.git('show', 'orca-jobs/main:mail.json')).toContain('Try the other way');
});
