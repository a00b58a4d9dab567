import { expect } from 'vitest';
import { Client } from '../daemon/client.ts';
import { scriptAgents } from '../subagents/helpers.ts';
import { bash, call, say } from '../support/model.ts';
import { test } from '../support/orca.ts';
import { META } from '../workflows/helpers.ts';
import { paths, rewind } from './helpers.ts';

test('a workflow that outlives its turn is undone with that turn, in order with later ones', async ({
  orca,
  model,
}) => {
  orca.write({ notes: 'old\n' });
  let release = () => {};
  const released = new Promise((resolve) => {
    release = resolve;
  });
  scriptAgents(model, {
    first: [call('Workflow', { script: `${META}export default await agent('work');` }), say('started')],
    second: [bash('echo second >> notes'), say('done')],
    work: [
      () => released.then(() => bash('echo flow >> notes')),
      call('write_file', { path: 'made', content: 'new' }),
      say('worked'),
    ],
  });
  const client = await Client.open(orca);
  const ends = (count) =>
    client.until(() => client.events.filter(({ type }) => type === 'turn.ended')[count - 1]);
  const { id: session } = await client.startTurn(orca, 'first', { interactive: true });
  await ends(1);
  expect((await orca.run(['rewind', session, '--yes'])).stderr).toContain('flow is still changing files');
  await client.startTurn(orca, 'second', { interactive: true, from: { session } });
  await ends(2);
  release();
  await client.until(() => client.events.find(({ task }) => task && task.state !== 'running'));

  expect(paths((await orca.json(['diff', session, '--turn', '1'])).files)).toEqual(['made', 'notes']);
  expect(await rewind(orca, '--to', '1')).toMatchObject({ session, conflicts: [], unrestorable: [] });
  expect([orca.read('notes'), orca.exists('made')]).toEqual(['old\n', false]);
  await rewind(orca, '--redo');
  expect([orca.read('notes'), orca.read('made')]).toEqual(['old\nsecond\nflow\n', 'new']);
});
