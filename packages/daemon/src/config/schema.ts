// What config.toml may hold.

import { DESKTOPS } from '@orca/protocol/constants';
import * as z from 'zod';
import { browserTable } from './browser.ts';
import { controlTable } from './control.ts';
import { diagnosticsTable } from './diagnostics.ts';
import { hostedTable } from './hosted.ts';
import { issuesTable } from './issues.ts';
import { jobsTable } from './jobs.ts';
import { mcpServersList } from './mcp.ts';
import { externalToolTable, hookTable } from './scripts.ts';
import { subagentsTable } from './subagents.ts';
import type { KeyPath } from './toml-file.ts';
import * as is from './values.ts';
import { webTable } from './web.ts';
import { workflowsTable } from './workflows.ts';

/** Upstream Orca's settings for features that Orca lacks. They are accepted with any value, and do nothing. */
const UNUSED = {
  top: [
    'theme',
    'vim_mode',
    'vim_insert_escape',
    'update_check',
    'desktop_notifications',
    'auto_memory',
    'permission_profiles',
    'workflowKeywordTriggerEnabled',
  ],
  model_runtime: ['soft_compact_token_limit'],
  tools: ['output_truncation'],
};

const anyValue = (keys: string[]): Record<never, never> =>
  Object.fromEntries(keys.map((key) => [key, z.unknown()]));

export function unusedKeys(data: Record<string, unknown>): KeyPath[] {
  return Object.entries(UNUSED).flatMap(([name, keys]) => {
    const [table, path] = name === 'top' ? [data, []] : [data[name], [name]];
    return keys.filter((key) => is.isTable(table) && key in table).map((key) => [...path, key]);
  });
}

const rules = () =>
  is.optionalKeys({
    rules: is.list(
      is.table({
        tool: is.text().trim().toLowerCase(),
        pattern: is.text().regex(/\S/, 'is empty. Leave it out to cover every call.').optional(),
        decision: is.choice(['allow', 'prompt', 'deny']),
        content: is.text().optional(),
      }),
    ),
  });

const provider = () =>
  is.optionalKeys({
    format: is.choice(['deepseek', 'chat', 'messages', 'responses']),
    base_url: is.url(),
    api_key: is.text().trim(),
    api_key_env: is.text().regex(/^[A-Za-z_]\w*$/, 'must be the name of a variable, such as MY_API_KEY.'),
    context_window: is.wholeNumber(1),
    headers: is.named(is.text().regex(/^[\t -~]*$/, 'must be one line of ASCII text.')),
  });

const model = () =>
  is.optionalKeys({
    supports_images: is.flag(),
    context_window: is.wholeNumber(1),
    max_output_tokens: is.wholeNumber(1),
    pricing: is.table({ input_cache_hit: is.price(), input_cache_miss: is.price(), output: is.price() }),
  });

const settings = () => ({
  model: is.text().trim(),
  mode: is.mode(),
  sandbox: is.sandbox(),
  terminal_notifications: is.flag(),
  api_key: is.text().trim(),
  base_url: is.url(),
  reasoning_effort: is.reasoningEffort(),
  providers: is.named(provider()),
  models: is.named(model()),
  model_runtime: is.optionalKeys({
    context_window: is.wholeNumber(1),
    auto_compact_token_limit: is.wholeNumber(1),
    stall_timeout_ms: is.wholeNumber(1),
    keep_alive_timeout_ms: is.wholeNumber(1),
    ...anyValue(UNUSED.model_runtime),
  }),
  budget: is.optionalKeys({
    max_turns: is.limit(),
    max_tool_calls: is.limit(),
    max_cost_usd_micros: is.limit(),
    max_wall_time_ms: is.limit(),
    max_repairs: is.wholeNumber(0),
  }),
  notify_command: is.text().trim(),
  vision_model: is.text().trim(),
  computer_use: is.optionalKeys({
    desktop: is.choice([...DESKTOPS]),
    foreground_fallback: is.flag(),
    timeout_ms: is.wholeNumber(1000),
  }),
  hooks: is.list(hookTable()),
  external_tools: is.list(externalToolTable()),
  web: webTable(),
  browser: browserTable(),
  control: controlTable(),
  issues: issuesTable(),
  subagents: subagentsTable(),
  workflows: workflowsTable(),
  hosted: z.lazy(hostedTable),
  jobs: jobsTable(),
  enableWorkflows: is.flag(),
  disableWorkflows: is.flag(),
  mcp_servers: z.lazy(mcpServersList),
  diagnostics: diagnosticsTable(),
  pricing: is.optionalKeys({ refresh: is.flag() }),
  tools: is.optionalKeys({
    max_read_parallel: is.wholeNumber(0),
    shell_timeout_secs: is.wholeNumber(0),
    ...anyValue(UNUSED.tools),
  }),
  permissions: rules(),
  projects: is.named(rules()),
});

/** The top-level keys that have an effect. */
export const settingNames = (): string[] => Object.keys(settings());

/** Built on first use, so a daemon that never meets a config file does not pay for it. */
export const Config = z.lazy(() => is.optionalKeys({ ...settings(), ...anyValue(UNUSED.top) }));
export type Config = z.infer<typeof Config>;
