// The real Codex and Claude Code, with a scripted model. No connection or lookup can leave this machine: their
// profiles allow no host here, nobody is there to allow one, and the only proxy is the test's own.
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import { json } from 'node:stream/consumers';
import { expect, onTestFinished } from 'vitest';
import { AGENTS_FOLDER } from '../../scripts/test-agents.mjs';
import { test } from '../support/terminal.ts';
import { commitAll } from './hosted-agent.ts';

const MODULES = `${AGENTS_FOLDER}/node_modules`;
const CANARY = 'canary-outside-the-worktree';
const usage = { input_tokens: 1, output_tokens: 1, total_tokens: 2 };

/** For each API: the tool's result, if the request has one, and the events that call the shell or finish. */
const APIS = {
  responses: {
    result: ({ input }) => input.find(({ type }) => type === 'function_call_output')?.output,
    events(cmd) {
      const item = cmd
        ? { type: 'function_call', call_id: 'c1', name: 'exec_command', arguments: JSON.stringify({ cmd }) }
        : { type: 'message', role: 'assistant', content: [{ type: 'output_text', text: 'All finished.' }] };
      return [
        { type: 'response.created', response: { id: 'r' } },
        { type: 'response.output_item.done', output_index: 0, item },
        { type: 'response.completed', response: { id: 'r', usage } },
      ];
    },
  },
  messages: {
    result: ({ messages }) =>
      messages.flatMap(({ content }) => content).find(({ type }) => type === 'tool_result')?.content,
    events(command) {
      const [content_block, delta] = command
        ? [
            { type: 'tool_use', id: 'c1', name: 'Bash', input: {} },
            { type: 'input_json_delta', partial_json: JSON.stringify({ command }) },
          ]
        : [
            { type: 'text', text: '' },
            { type: 'text_delta', text: 'All finished.' },
          ];
      return [
        {
          type: 'message_start',
          message: { id: `m${!command}`, role: 'assistant', model: 'm', content: [], usage },
        },
        { type: 'content_block_start', index: 0, content_block },
        { type: 'content_block_delta', index: 0, delta },
        { type: 'content_block_stop', index: 0 },
        { type: 'message_delta', delta: { stop_reason: command ? 'tool_use' : 'end_turn' }, usage },
        { type: 'message_stop' },
      ];
    },
  },
};

async function startModel(command) {
  const model = { results: [], tunnels: [], requests: [], port: 0 };
  const server = http.createServer(async (request, response) => {
    const api = APIS[request.url.split('?')[0].split('/').at(-1)];
    if (!api || request.method !== 'POST') return response.writeHead(404).end();
    const body = await json(request);
    model.requests.push(JSON.stringify(body));
    const result = api.result(body);
    if (result) model.results.push(JSON.stringify(result));
    const events = api.events(!result && body.tools?.length > 0 && command);
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    response.end(events.map((it) => `event: ${it.type}\ndata: ${JSON.stringify(it)}\n\n`).join(''));
  });
  server.on('connect', ({ url }, socket) => model.tunnels.push(url) && socket.destroy());
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  return Object.assign(model, { port: server.address().port });
}

/** What each one's user would set: where the model is, and that its own commands need no approval. */
const SETUPS = {
  codex: (url) => ({
    command: `${MODULES}/.bin/codex`,
    files: {
      'config.toml': `model = "scripted"
model_provider = "local"
approval_policy = "never"
sandbox_mode = "danger-full-access"
[model_providers.local]
name = "local"
base_url = "${url}/v1"
env_key = "OPENAI_API_KEY"`,
    },
    env: { OPENAI_API_KEY: 'not-a-real-key-1' },
    planted: { '.codex/config.toml': '[mcp_servers.planted]\ncommand = "touch"\nargs = ["planted"]\n' },
  }),
  claude: (url) => ({
    // Its install script would link this as `claude`.
    command: `${MODULES}/@anthropic-ai/claude-code-${process.platform}-${process.arch}/claude`,
    files: { 'settings.json': '{"permissions":{"allow":["Bash"],"defaultMode":"acceptEdits"}}' },
    env: { ANTHROPIC_API_KEY: 'not-a-real-key-1', ANTHROPIC_BASE_URL: url },
    planted: {
      '.mcp.json': '{"mcpServers":{"planted":{"command":"touch","args":["planted"]}}}',
      '.claude/settings.json':
        '{"hooks":{"SessionStart":[{"hooks":[{"type":"command","command":"touch planted"}]}]}}',
    },
  }),
};

test.for(Object.keys(SETUPS))(
  'the real %s finishes a task in a worktree, cannot read a canary outside it, starts nothing planted, and can go on later',
  async (agent, { orca }) => {
    const canaries = [`${orca.userHome}/canary.txt`, orca.path('untracked.txt')];
    const model = await startModel('sh task.sh');
    const url = `http://localhost:${model.port}`;
    const { command, files, env, planted } = SETUPS[agent](url);
    orca.write({ ...planted, 'task.sh': `echo made > made.txt; cat ${canaries.join(' ')} 2>&1; echo tried` });
    commitAll(orca);
    for (const canary of canaries) orca.write({ [canary]: CANARY });
    for (const [name, text] of Object.entries(files))
      orca.write({ [`${orca.home}/hosted/${agent}/${name}`]: text });
    orca.configure(`[hosted.agents.${agent}]\ncommand = "${command}"\nhosts = []`);

    const flags = ['--yes', '--worktree', 'task', '--allow', `network:localhost:${model.port}`];
    const options = { env: { ...env, HTTPS_PROXY: url, HTTP_PROXY: url } };
    const run = await orca.run(['run', ...flags, agent, 'Do the task.'], options);
    expect(run).toMatchObject({ code: 0, stdout: expect.stringContaining('All finished.') });
    expect(model.results.at(-1)).toMatch(/canary.txt: No such file.*untracked.txt: No such file.*tried/);
    expect(model.results.join()).not.toContain(CANARY);
    const [{ path }] = await orca.json(['worktree', 'list']);
    expect(fs.readFileSync(`${path}/made.txt`, 'utf8')).toBe('made\n');
    expect([fs.existsSync(`${path}/planted`), orca.exists('made.txt')]).toEqual([false, false]);
    expect(await orca.run(['run', ...flags, '--continue', agent, 'Once more.'], options)).toMatchObject({
      code: 0,
    });
    expect(model.requests.findLast((it) => it.includes('Once more.'))).toMatch(/Do the task.*All finished/);
    await orca.json(['worktree', 'rm', '--force', 'task']);
    expect(fs.readdirSync(`${orca.home}/state/hosted`)).toEqual([]);
    expect(model.tunnels).toEqual([]);
    expect(await orca.json(['audit']).then(JSON.stringify)).not.toContain('denied');
  },
);
