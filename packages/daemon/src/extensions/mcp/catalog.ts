// What a server offers, under names that rules and every provider can take. One bad entry never spoils a list.
import { hash } from 'node:crypto';
import type { Prompt } from '@modelcontextprotocol/sdk/types.js';
import { mcpSlug } from '../../config/mcp.ts';
import { isTable } from '../../config/values.ts';
import type { ServerDefinition } from './definitions.ts';
import { sdk } from './sdk.ts';

const MAX_NAME = 64;

export interface McpTool {
  /** `mcp__server__tool`. */
  name: string;
  /** The same, before it was shortened or told apart from another. */
  plainName: string;
  ownName: string;
  description: string;
  parameters: Record<string, unknown>;
  isReadOnly: boolean;
  /** Whether it reaches beyond its own data, if it says. */
  isOpenWorld?: boolean;
}

export type McpPrompt = Prompt & { command: string };

export const fullName = (server: string, name: string): string => `mcp__${server}__${mcpSlug(name)}`;

/** A name depends on no order, so a rule means the same tool tomorrow. */
function namer(server: string, names: string[]): (name: string) => string {
  const counts = new Map<string, number>();
  for (const name of new Set(names)) counts.set(mcpSlug(name), (counts.get(mcpSlug(name)) ?? 0) + 1);
  return (name) => {
    const [slug, plain] = [mcpSlug(name), fullName(server, name)];
    if (slug && plain.length <= MAX_NAME && (counts.get(slug) === 1 || slug === name)) return plain;
    const start = slug.slice(0, MAX_NAME - `mcp__${server}___12345678`.length);
    return fullName(server, `${start}_${hash('sha256', name).slice(0, 8)}`);
  };
}

export function toolsOf({ id, config }: ServerDefinition, listed: unknown[]): McpTool[] {
  const valid = new Map(
    listed.flatMap((tool) => (isTable(tool) && typeof tool.name === 'string' ? [[tool.name, tool]] : [])),
  );
  const nameOf = namer(id, [...valid.keys()]);
  return [...valid].flatMap(([ownName, { description, title, inputSchema, annotations, execution }]) => {
    const [name, plainName] = [nameOf(ownName), fullName(id, ownName)];
    const isNamedBy = (it: string) => it === name || [name, plainName].includes(fullName(id, it));
    const isEnabled =
      config.enabled_tools?.some(isNamedBy) !== false && !config.disabled_tools?.some(isNamedBy);
    // Orca does not speak the protocol's experimental tasks.
    if (!isEnabled || (isTable(execution) && execution.taskSupport === 'required')) return [];
    const hints = isTable(annotations) ? annotations : {};
    const { $schema: _dialect, ...parameters } = isTable(inputSchema) ? inputSchema : { type: 'object' };
    return {
      name,
      plainName,
      ownName,
      description: [description, title].find((it) => typeof it === 'string') ?? '',
      parameters,
      isReadOnly: hints.readOnlyHint === true && !hints.destructiveHint,
      isOpenWorld: typeof hints.openWorldHint === 'boolean' ? hints.openWorldHint : undefined,
    };
  });
}

export function promptsOf({ id }: ServerDefinition, listed: unknown[]): McpPrompt[] {
  const valid = listed.flatMap((prompt) => sdk().PromptSchema.safeParse(prompt).data ?? []);
  const nameOf = namer(
    id,
    valid.map(({ name }) => name),
  );
  return valid.map((prompt) => ({ ...prompt, command: nameOf(prompt.name) }));
}
