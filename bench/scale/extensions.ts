// MCP, skills, instructions, memory, hooks, the web, the browser and workflows.
import { once } from 'node:events';
import http from 'node:http';
import { fileURLToPath } from 'node:url';
import { server, use } from '../../tests/mcp/helpers.ts';
import { call, say, together } from '../../tests/support/model.ts';
import { agents, META } from '../../tests/workflows/helpers.ts';
import { command } from '../support/interfaces.ts';
import { commands, exec, LINE, lines, many, refused, tool, turn } from './cases.ts';

const MCP_SERVER = fileURLToPath(new URL('mcp-server.mjs', import.meta.url));
const allowing = (rule: string) => exec('--allow', rule);
const trusting = exec('--trust');

const mcpResult = (shape: string, bytes: (size: number) => number, expected = /row/) =>
  turn(
    (size) => use('mcp__large__operation1', { shape, bytes: bytes(size) }),
    expected,
    allowing('mcp__large__operation1'),
  );

const PAGES = {
  article: (bytes) =>
    many(bytes / 100, (at) =>
      `<h2>Part ${at}</h2><p>Some <b>word</b> with <a href="/a">a link</a>.</p>`.padEnd(100),
    ).join(''),
  table: (bytes) => `<table>${'<tr><td>word</td><td>2</td><td>3</td></tr>'.repeat(bytes / 42)}</table>`,
  list: (bytes) => `<ol>${'<li>one word of a list</li>'.repeat(bytes / 27)}</ol>`,
  code: (bytes) => `<pre>${'<span class="k">word</span> = 1;\n'.repeat(bytes / 33)}</pre>`,
  nested: (bytes) => `${'<div>word '.repeat(bytes / 16)}${'</div>'.repeat(bytes / 16)}`,
  text: (bytes) => 'word and é\n'.repeat(bytes / 12),
  json: (bytes) => JSON.stringify(many(bytes / 25, (id) => ({ id, a: 'word' }))),
};
const TYPES = { text: 'text/plain', json: 'application/json' };

const fetching =
  (page: string, times = 1) =>
  (orca, size) => {
    const url = `${orca.site}/${page}/${size * 1000 * times}`;
    return turn(() => call('web_fetch', { url }), /word/, allowing(`web_fetch:${orca.site}`))(orca, size);
  };

const browsing = (action: string | undefined, expected: RegExp) => (orca, size) => {
  const steps = [call('browser', { action: 'navigate', url: `file://${orca.path('page.html')}` })];
  if (action) steps.push(call('browser', { action, ...(action === 'press' && { text: 'Enter' }) }));
  return turn(() => steps, expected)(orca, size);
};

const hooked = (event: string, line: (size: number) => string, expected: RegExp) => async (orca, size) => {
  orca.configure(`[[hooks]]\nevent = "${event}"\ncommand = ${JSON.stringify(line(size))}`);
  await tool('read_file', { path: 'a.txt' }, expected)(orca, size).finally(() => orca.configure(''));
};

const workflow = (script: string) => (orca, size) => {
  orca.write({ 'flow.js': META + script });
  return command(orca, ['workflow', 'run', 'flow.js', '--args', JSON.stringify({ size })]);
};

const onLastRun = (action: string) => async (orca) =>
  command(orca, ['workflow', action, (await orca.json(['workflow', 'list'])).runs[0].runId]);

export const EXTENSIONS = {
  mcp: {
    unit: 'tools',
    size: 500,
    prepare: (orca, size) => orca.configure(server('large', [MCP_SERVER, `${size}`])),
    cases: {
      'start and search': tool('mcp_tools', { server: 'large', query: 'records 17' }, /operation17/),
      'list the tools': tool('mcp_tools', { server: 'large' }, /That is/),
      'list the resources': tool('list_mcp_resources', { server: 'large' }, /record/),
      '100 calls': turn(
        () =>
          together(...many(100, (at) => use('mcp__large__operation1', { shape: 'text', bytes: 99 + at }))),
        /row/,
        allowing('mcp__large__operation1'),
      ),
      'text, 2 kB a tool': mcpResult('text', (size) => size * 2000),
      'structured, 2 kB a tool': mcpResult('rows', (size) => size * 2000),
      'five blocks a tool': mcpResult('blocks', (size) => size * 2000),
      'two notes of progress a tool': mcpResult('progress', (size) => size * 2000),
      'resource, 2 kB a tool': turn(
        (size) => call('read_mcp_resource', { server: 'large', uri: `large://${size * 2000}` }),
        /row/,
        allowing('read_mcp_resource'),
      ),
      'text near the limit': mcpResult('text', (size) => size * 6000),
      'text past the limit': mcpResult('text', (size) => size * 2000 + 4e7, /over 32 MiB/),
      ...commands('mcp get large'),
    },
  },
  skills: {
    unit: 'of each',
    size: 500,
    prepare(orca, size) {
      for (let at = 0; at < size; at++)
        orca.write({
          [`${orca.home}/skills/s${at}/SKILL.md`]: `---\nname: s${at}\ndescription: ${LINE} ${at}\n---\n${lines(4000)}`,
          [`.orca/rules/r${Math.floor(at / 10)}.md`]: `Follow rule ${at}.\n`,
          [`.orca/agents/a${at}.md`]: `---\nname: a${at}\ndescription: Role ${at}\n---\nDo it.\n`,
          [`d${at}/AGENTS.md`]: `Mind folder ${at}.\n`,
          [`d${at}/a.txt`]: 'word\n',
        });
    },
    cases: {
      'a turn': turn(() => []),
      list_skills: tool('list_skills', { query: 's17' }, /s17/),
      'read_skill that misses': tool('read_skill', { id: 's17x' }, /no skill/),
      ...commands('skill list'),
      'agents, and a tenth as many rules': turn(() => [], undefined, trusting),
      'AGENTS.md of a tenth of the folders': turn(
        (size) => together(...many(size / 10, (at) => call('read_file', { path: `d${at}/a.txt` }))),
        /word/,
        trusting,
      ),
      'includes past the limit'(orca, size) {
        orca.write({ 'AGENTS.md': many(size, (at) => `@d${at}/AGENTS.md\n`).join('') });
        return refused(orca, ['exec', '--trust', 'go'], /over 500 files/);
      },
      'AGENTS.md past the limit'(orca, size) {
        orca.write({ 'AGENTS.md': lines(size * 10_000) });
        return refused(orca, ['exec', '--trust', 'go'], /limit is/);
      },
    },
  },
  memory: {
    unit: 'notes',
    size: 200,
    prepare: (orca, size) =>
      orca.write({ [`${orca.home}/memory/user.md`]: many(size, (at) => `- note ${at}\n`).join('') }),
    cases: {
      'a turn': turn(() => []),
      ...commands('memory add more', 'memory list'),
      'past the limit'(orca, size) {
        orca.write({ [`${orca.home}/memory/user.md`]: lines(size * 25_000) });
        return refused(orca, ['exec', 'go'], /limit is/);
      },
    },
  },
  hooks: {
    unit: 'kB',
    size: 700,
    prepare(orca, size) {
      const file = (name, line) => ({
        [`${orca.home}/tools/${name}.toml`]: `name = "${name}"\ndescription = "d"\naction_kind = "read"\ncommand = "${line}"`,
      });
      orca.write({
        'a.txt': 'word\n',
        ...file('loud', `yes word | head -c ${size}kB`),
        ...file('failing', `yes word | head -c ${size * 100}kB >&2; false`),
        ...file('endless', 'yes word'),
      });
    },
    cases: {
      'external tool': tool('loud', {}, /word/),
      'external tool, 100 times on stderr': tool('failing', {}, /word/),
      'external tool with no end': tool('endless', {}, /stopped/),
      'hook, text': hooked('post_tool_use', (size) => `yes | head -c ${size}kB`, /word/),
      'hook, JSON': hooked(
        'pre_tool_use',
        (size) =>
          `printf '{"action":"deny","reason":"'; yes no | tr '\\n' ' ' | head -c ${size}kB; echo '"}'`,
        /no no|million/,
      ),
      'hook with no end': hooked('pre_tool_use', () => 'yes', /stopped/),
    },
  },
  web: {
    unit: 'kB',
    size: 490,
    async prepare(orca) {
      const site = http.createServer(({ url = '' }, response) => {
        const [, page, bytes] = url.split('/');
        response.setHeader('content-type', TYPES[page] ?? 'text/html').end(PAGES[page](Math.floor(bytes)));
      });
      await once(site.listen(0, '127.0.0.1'), 'listening');
      orca.site = `localhost:${site.address().port}`;
      return site;
    },
    cases: {
      ...Object.fromEntries(Object.keys(PAGES).map((page) => [page, fetching(page)])),
      nested: fetching('nested', 0.1),
      'text past the limit': fetching('text', 20),
    },
  },
  browser: {
    unit: 'elements',
    size: 5000,
    prepare: (orca, size) =>
      orca.write({
        'page.html': `<button autofocus onclick="this.textContent='Pressed'">Press</button>${many(size / 2, (at) => `<p>Row ${at} <a href="#${at}">open</a></p>`).join('')}`,
      }),
    cases: { navigate: browsing(undefined, /Row 1/), 'navigate and press': browsing('press', /Pressed/) },
  },
  workflow: {
    unit: 'agents',
    size: 100,
    prepare: (orca) => void agents(orca.model, () => say(lines(2000))),
    cases: {
      run: workflow('await parallel(Array.from({ length: args.size }, (_, at) => agent(String(at))));'),
      show: onLastRun('show'),
      resume: onLastRun('resume'),
      '100 lines of log for each': workflow('for (let at = 0; at < args.size * 100; at++) log("line", at);'),
      '100 tasks for each': workflow(
        'createTaskList("a", Array(args.size * 100).fill(1)); for (let it; (it = claimTask("a")); ) completeTask("a", it.id, 1);',
      ),
      'a result of 1 kB for each': workflow('export default "word ".repeat(args.size * 199);'),
    },
  },
};
