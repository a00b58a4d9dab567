// Large inputs take paths of their own, which must give the same results.
import { expect } from 'vitest';
import { job } from '../jobs/helpers.ts';
import { server, use } from '../mcp/helpers.ts';
import { CHECKOUT } from '../support/harness.ts';
import { bash, call, hang, together } from '../support/model.ts';
import { test } from '../support/orca.ts';
import { META } from '../workflows/helpers.ts';
import { repository } from '../worktrees/helpers.ts';

test('a large MCP result is saved whole, and a denial that is too long still denies', async ({
  orca,
  model,
}) => {
  const denial = `printf '{"reason":"'; head -c 4100000 /dev/zero | tr '\\0' x; echo '","action":"deny"}'`;
  orca.configure(
    `${server('large', [`${CHECKOUT}bench/scale/mcp-server.mjs`, '1200'])}
[[hooks]]\nevent = "pre_tool_use"\ntool = "glob"\ncommand = ${JSON.stringify(denial)}`,
  );
  const tool = 'mcp__large__operation1199';
  const { results } = await orca.play(
    [
      use(tool, { shape: 'text', bytes: 33 * 50_000 }),
      () => bash(`uniq -c ${model.results[0].split(' ').at(-1)}`),
      call('glob', { pattern: '*' }),
    ],
    { args: ['--allow', tool, '--allow', 'bash'] },
  );
  expect(JSON.parse(results[1]).output.trim()).toBe('50000 a "row" of a large result, 🐋');
  expect(results[2]).toMatch(/^Not run.*over 4 million characters/);
});

test('grep tells the first of many matches in a long line', async ({ orca }) => {
  orca.write({ long: `${'é'.repeat(500)}<<word> ${'word '.repeat(1000)}>` });
  const patterns = ['<word', '\\B<word\\b', '(?<=<)<', 'none|<w', '<(?:word|(?R))>'];
  const { results } = await orca.play([together(...patterns.map((pattern) => call('grep', { pattern })))]);
  expect(results).toHaveLength(patterns.length);
  for (const result of results) expect(result).toMatch(/first match at byte 1002\]$/);
});

test('a long file of jobs is added and removed, too many rules are refused, and a script may log without end', async ({
  orca,
}) => {
  repository(orca);
  orca.model.script(hang());
  const ids = Array.from({ length: 150 }, (_, at) => `j${at}`);
  const jobs = ids.map(
    (id, at) => `  - { id: ${id}, prompt: ${'word '.repeat(50)}, after: [${ids[at - 1] ?? ''}] }\n`,
  );
  orca.write({ '../jobs.yaml': `jobs:\n${jobs.join('')}`, '../bad.yaml': `jobs:\n${jobs.join('')}  - [` });
  expect((await job(orca, 'add', '-f', '../bad.yaml')).stderr).toContain('bad.yaml: not valid YAML');
  expect((await job(orca, 'add', '-f', '../jobs.yaml')).code).toBe(0);
  expect((await job(orca, 'rm', ...ids.slice(1, -1))).stderr).toContain('Job j149 comes after j148');
  await job(orca, 'rm', ...ids.slice(1));
  expect((await orca.json(['job', 'list'])).jobs).toMatchObject([{ id: 'j0' }]);

  await job(orca, 'cancel', '--all');

  orca.write({ 'flow.js': `${META}for (let at = 0; at < 21000; at++) log(at);\nexport default 'ended';` });
  expect((await orca.run(['workflow', 'run', 'flow.js'])).stdout).toBe('ended\n');

  for (let at = 0; at < 501; at++) orca.write({ [`.orca/rules/${at}.md`]: 'A rule.' });
  expect((await orca.run(['exec', '--trust', 'go'])).stderr).toContain('over 500 files of instructions');
  expect((await orca.play([])).stderr).toContain('and 491 more: this folder is not trusted');
});
