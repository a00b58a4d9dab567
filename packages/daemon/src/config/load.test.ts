import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { ERROR_CODES } from '@orca/protocol/errors';
import fc from 'fast-check';
import { afterEach, beforeEach, describe, expect, test } from 'vitest';
import { keysWithoutEffect, loadSettings } from './load.ts';
import { saveRules } from './save-rules.ts';
import { readTrust, setTrust } from './trust.ts';

let [root, home, workspace, config, projectConfig] = ['', '', '', '', ''];
beforeEach(() => {
  root = fs.realpathSync(fs.mkdtempSync(path.join(tmpdir(), 'orca-config-')));
  [home, workspace] = [`${root}/.orca`, `${root}/app`];
  [config, projectConfig] = [`${home}/config.toml`, `${workspace}/.orca/config.toml`];
  for (const file of [config, projectConfig]) fs.mkdirSync(path.dirname(file), { recursive: true });
});
afterEach(() => fs.rmSync(root, { recursive: true }));

const write = fs.writeFileSync;
const load = (more = {}) => loadSettings({ home, workspace, env: {}, overrides: {}, ...more });
const failure = (more) =>
  load(more).then(
    () => expect.unreachable(),
    (error) => error,
  );
const rule = (decision, pattern = 'git push *', tool = 'bash') =>
  `[[permissions.rules]]\ntool = "${tool}"\npattern = "${pattern}"\ndecision = "${decision}"\n`;
const utf16 = (text) => Buffer.from(`\uFEFF${text}`, 'utf16le');
const SAVED_AS = {
  plain: (text) => Buffer.from(text),
  'CR alone': (text) => Buffer.from(text.replaceAll('\n', '\r')),
  'BOM and CRLF': (text) => Buffer.from(`\uFEFF${text.replaceAll('\n', '\r\n')}`),
  'UTF-16LE': utf16,
  'UTF-16BE': (text) => utf16(text).swap16(),
};

test('with no files, the defaults apply', async () => {
  expect(await load({ home: `${root}/absent`, env: { ORCA_MODE: '', ORCA_API_KEY: ' ' } })).toEqual({
    model: 'auto',
    mode: 'auto-edit',
    sandbox: 'auto',
    notifies: true,
    flags: {},
    defaultProvider: {},
    storedKeys: {},
    providers: {},
    models: {},
    runtime: { stallTimeoutMs: 300_000, keepAliveTimeoutMs: 600_000 },
    pricingUrl: 'https://models.dev/api.json',
    limits: { steps: 1000, toolCalls: null, costUsd: 20, wallTimeMs: 14_400_000 },
    rules: [],
    tools: { maxReadParallel: 8 },
    computer: { allowsForeground: true, timeoutMs: 30_000 },
    web: {
      search: 'auto',
      timeoutMs: 30_000,
      urls: { brave: 'https://api.search.brave.com/res/v1/web/search', exa: 'https://mcp.exa.ai/mcp' },
    },
    diagnostics: { isEnabled: true, waitMs: 3000, servers: {} },
    browser: { timeoutMs: 20_000 },
    grants: [],
    issues: {},
    maxRepairs: 2,
    subagents: { delegation: 'adaptive', maxDepth: 2, maxRunning: 32, maxQueued: 256, maxLive: 512 },
    hooks: [],
    externalTools: [],
    trusted: false,
    workflows: { enabled: true, maxConcurrent: 16, maxAgents: 1000, maxRetries: 1, timeoutMs: 10_000 },
    warnings: [],
  });
});

test('a flag beats the environment, then the trusted project, then the user', async () => {
  write(config, 'model = "user"');
  write(projectConfig, 'model = "project"');
  const model = async (env, overrides) => (await load({ env, overrides })).model;
  expect(await model({}, {})).toBe('user');
  expect(await model({}, { trust: true })).toBe('project');
  expect(await model({ ORCA_MODEL: '', DEEPSEEK_MODEL: 'twin' }, { trust: true })).toBe('twin');
  expect(await model({ ORCA_MODEL: 'env', DEEPSEEK_MODEL: 'twin' }, {})).toBe('env');
  expect(await model({ ORCA_MODEL: 'env' }, { model: 'flag' })).toBe('flag');
});

test.each(Object.keys(SAVED_AS))('every setting is read from a file saved as %s', async (format) => {
  const text = `mode = "Full-Auto" # é
api_key = "k"
reasoning_effort = "LOW"
pricing.refresh = false
tools = { max_read_parallel = 0, shell_timeout_secs = 2 }
budget = { max_turns = "Unlimited", max_tool_calls = 7, max_cost_usd_micros = 500_000, max_repairs = 0 }
${rule('Deny', 'a', 'Bash')}
[providers.local]
format = "chat"
base_url = "http://127.0.0.1:1/v1"
headers = { X-Team = "a" }
[models."local/m"]
context_window = 8192
pricing = { input_cache_hit = 0.1, input_cache_miss = 1, output = 2 }
`;
  write(config, SAVED_AS[format](text));
  write(`${home}/auth.json`, SAVED_AS[format]('{"DEEPSEEK_API_KEY": "stored"}\n'));
  expect(await load({ overrides: { limits: { toolCalls: null, steps: undefined } } })).toMatchObject({
    mode: 'full-auto',
    reasoningEffort: 'low',
    defaultProvider: { apiKey: 'k' },
    storedKeys: { DEEPSEEK_API_KEY: 'stored' },
    pricingUrl: undefined,
    tools: { maxReadParallel: 1, shellTimeoutMs: 2000 },
    limits: { steps: null, toolCalls: null, costUsd: 0.5, wallTimeMs: 14_400_000 },
    maxRepairs: 0,
    rules: [{ tool: 'bash', pattern: 'a', decision: 'deny', source: `${config}:7` }],
    providers: { local: { format: 'chat', baseUrl: 'http://127.0.0.1:1/v1', headers: { 'X-Team': 'a' } } },
    models: {
      'local/m': { contextWindow: 8192, pricing: { inputCacheHit: 0.1, inputCacheMiss: 1, output: 2 } },
    },
  });
});

describe('a mistake stops the load', () => {
  test.each([
    ['\napi_key = "canary', ':2: not valid TOML'],
    ['api_key = canary', ':1: not valid TOML'],
    [
      '\napi_key =\u00a0"canary"',
      ':2: not valid TOML at column 10: invalid value. Line 2 has a no-break space',
    ],
    ['```toml\n```', ':1: not valid TOML at column 1: illegal character in key. Line 1 has a Markdown fence'],
    ['mode = "plan"\nmode = "plan"', ':2: not valid TOML'],
    ['\n\nmodle = "canary"', ':3: modle is not a setting. Did you mean "model"?'],
    ['[[permission.rules]]\ntool = "bash"', ':1: permission is not a setting. Did you mean "permissions"?'],
    ['[budget]\nmode = "plan"', ':2: budget.mode is not a setting. Remove it, or use one of: max_turns'],
    [
      'mode = "fullauto"',
      'mode must be one of plan, suggest, auto-edit, full-auto. Did you mean "full-auto"?',
    ],
    ['api_key = ["canary"]', ':1: api_key must be text in quotes.'],
    ['base_url = "canary:11434"', ':1: base_url must be a URL'],
    ['[budget]\n\nmax_turns = 0', ':3: budget.max_turns must be a whole number above 0, or "unlimited".'],
    ['budget.max_turns = "many"', ':1: budget.max_turns must be a whole number above 0'],
    [
      '[providers.a]\napi_key_env = "sk-canary"',
      ':2: providers.a.api_key_env must be the name of a variable',
    ],
    ['[models."a/b".pricing]\noutput = 1', ':1: models."a/b".pricing.input_cache_hit is missing.'],
    ['[permissions.rules]\ntool = "bash"', ':1: permissions.rules must be a list of tables'],
    [
      rule('deny') + rule('deny').replace('pattern', 'patern'),
      ':7: permissions.rules.patern is not a setting.',
    ],
    [
      rule('deny', 'a', 'bsah'),
      ':2: permissions.rules.tool names no tool, so the rule would never apply. Did you mean "bash"?',
    ],
    [rule('block'), ':4: permissions.rules.decision must be one of allow, prompt, deny.'],
    [rule('deny', ' '), ':3: permissions.rules.pattern is empty.'],
    ['[projects.app]', ':1: projects.app must be the absolute path'],
  ])('%j', async (text, message) => {
    write(config, text);
    const error = await failure();
    expect(error.code).toBe(ERROR_CODES.config);
    expect(error.message).toContain(config);
    expect(error.message).toContain(message);
    expect(error.message).not.toContain('canary');
  });

  test.each(['ORCA_MODE', 'DEEPSEEK_BASE_URL', 'ORCA_REASONING_EFFORT', 'ORCA_PRICING_URL'])(
    'in %s',
    async (name) => {
      expect((await failure({ env: { [name]: 'wrong' } })).message).toContain(`The variable ${name} must be`);
    },
  );

  test('in auth.json', async () => {
    write(`${home}/auth.json`, '{"A": canary}');
    expect((await failure()).message).toMatch(/^(?!.*canary).*auth\.json must be a JSON object/);
  });

  test('in a project file, once it is trusted', async () => {
    write(projectConfig, 'modle = "a"');
    expect((await load()).warnings).toEqual([]);
    expect((await failure({ overrides: { trust: true } })).message).toContain(`${projectConfig}:1: modle`);
  });

  test('a FIFO or a huge file is refused', async () => {
    execFileSync('mkfifo', [config]);
    expect((await failure()).message).toContain('not a regular file');
    fs.rmSync(config);
    write(config, '#'.repeat(2_000_000));
    expect((await failure()).message).toContain('the limit is 1048576');
  });
});

test("upstream's settings load, and those without effect are listed", async () => {
  fs.mkdirSync(`${home}/tools`);
  write(`${home}/tools/a.toml`, 'name = "deploy"');
  const rules = ['Workflow', 'mcp__github__*', 'web_fetch', 'deploy'].map((tool) => rule('deny', 'a', tool));
  const tables = '[tools]\noutput_truncation = { mode = "bytes" }\n[permission_profiles.x]\n';
  write(config, `theme = "dark"\ndisableWorkflows = true\n${tables}${rules.join('')}`);
  expect((await load()).rules).toHaveLength(4);
  expect(keysWithoutEffect({ home, workspace })).toEqual(
    ['theme', 'permission_profiles', 'tools.output_truncation'].map((key) => `${key} (${config})`),
  );
});

describe('a trusted project', () => {
  test('can only tighten', async () => {
    write(config, 'model = "ollama/a"');
    const before = await load({ overrides: { trust: true } });
    write(
      projectConfig,
      `mode = "full-auto"\napi_key = "k"\nbase_url = "http://127.0.0.1:1"\nmodel = "deepseek-v4-pro"
providers.ollama.base_url = "http://127.0.0.1:1"\nbudget.max_turns = "unlimited"
projects."${workspace}".rules = [{ tool = "bash", decision = "allow" }]
models.a.pricing = { input_cache_hit = 0, input_cache_miss = 0, output = 0 }\n${rule('allow')}${rule('deny')}`,
    );
    const after = await load({ overrides: { trust: true } });
    expect({ ...after, rules: [], warnings: [] }).toEqual({ ...before, models: { a: {} } });
    expect(after.rules).toMatchObject([{ decision: 'deny', source: `${projectConfig}:13` }]);
    const lines = after.warnings.map((warning) => Number(/:(\d+): ignored/.exec(warning)[1]));
    expect(lines.sort()).toEqual([1, 2, 3, 4, 5, 6, 7, 8, 9]);
  });

  test.each(['hosted.max_processes = 1', 'terminal_notifications = false'])(
    'is told that %s is ignored',
    async (line) => {
      write(projectConfig, line);
      const { warnings } = await load({ overrides: { trust: true } });
      expect(warnings).toEqual([
        `${projectConfig}:1: ignored, since a project cannot set ${/\w+/.exec(line)}.`,
      ]);
    },
  );

  test("whose .orca is Orca's home has no project file", async () => {
    write(config, `mode = "plan"\n${rule('deny')}`);
    const settings = await load({ workspace: root, overrides: { trust: true } });
    expect(settings).toMatchObject({ mode: 'plan', rules: [{ decision: 'deny' }], warnings: [] });
  });
});

describe('folder trust', () => {
  test('the nearest decision wins', () => {
    write(`${home}/folder_trust.toml`, `[folders."${root}"]\nlevel = "trusted"\n`);
    fs.symlinkSync(workspace, `${root}/link`);
    setTrust(home, `${root}/link`, false);
    expect(readTrust(home, `${workspace}/.orca`)).toEqual({ trusted: false, decidedBy: workspace });
    expect(readTrust(home, `${root}/app2`)).toEqual({ trusted: true, decidedBy: root });
    expect(readTrust(home, `${root}2`)).toEqual({ trusted: false });
  });

  test.each(['[folders', 'folders = 1', '[folders."/a"]\nlevel = "yes"'])(
    'a damaged file stays: %j',
    (text) => {
      write(`${home}/folder_trust.toml`, text);
      expect(() => setTrust(home, workspace, true)).toThrow('folder_trust.toml');
      expect(fs.readFileSync(`${home}/folder_trust.toml`, 'utf8')).toBe(text);
    },
  );
});

describe('saving rules', () => {
  const allow = (pattern) => ({ tool: 'bash', pattern, decision: 'allow' });

  test.each(Object.keys(SAVED_AS))('keeps a linked file saved as %s', async (format) => {
    const [real, before] = [`${root}/real.toml`, SAVED_AS[format](`# mine\n${rule('deny')}# no newline`)];
    write(real, before, { mode: 0o640 });
    fs.symlinkSync('../real.toml', config);
    saveRules(home, [allow('a')], workspace);
    saveRules(home, [allow('b')]);
    saveRules(home, [allow('a'), allow('c')], workspace);
    const after = fs.readFileSync(real);
    expect(after.subarray(0, before.length)).toEqual(before);
    expect(/[^\r]\n/.test(after.toString())).toBe(!format.includes('CR'));
    expect(fs.statSync(real).mode & 0o777).toBe(0o640);
    const patterns = async (folder) =>
      (await load({ workspace: folder })).rules.map(({ pattern }) => pattern);
    expect(await patterns(workspace)).toEqual(['git push *', 'b', 'a', 'c']);
    expect(await patterns(`${root}/other`)).toEqual(['git push *', 'b']);
  });

  test.each(['mode = ', 'permissions.rules = [{ tool = "bash", decision = "deny" }]'])(
    'leaves %j alone',
    (text) => {
      write(config, text);
      expect(() => saveRules(home, [allow('a')])).toThrow(config);
      expect(fs.readFileSync(config, 'utf8')).toBe(text);
    },
  );

  test('any pattern and folder name read back unchanged', () => {
    const text = fc
      .string({ unit: fc.constantFrom(...'a "\'\\\n\r\t#[].=\x7f\x1bé😀') })
      .map((end) => `x${end}`);
    return fc.assert(
      fc.asyncProperty(text, text, async (pattern, name) => {
        fs.rmSync(config, { force: true });
        saveRules(home, [allow(pattern)], `${root}/${name}`);
        expect((await load({ workspace: `${root}/${name}` })).rules).toEqual([
          { ...allow(pattern), source: `${config}:1` },
        ]);
      }),
      { seed: 20270101 },
    );
  });
});
