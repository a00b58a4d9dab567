// Adds MCP servers to the user's config.toml, and removes them. All else in it stays as it is.

import { OrcaError } from '@orca/protocol/errors';
import { stringify } from 'smol-toml';
import { userFiles } from './files.ts';
import { type McpServerConfig, mcpSlug } from './mcp.ts';
import { appendTables, removeTables } from './save-tables.ts';
import { parseToml, readToml, type TomlFile } from './toml-file.ts';
import { isTable } from './values.ts';

const indexOf = ({ data: { mcp_servers: servers } }: TomlFile, name: string): number =>
  [servers ?? []]
    .flat()
    .findIndex((server) => isTable(server) && mcpSlug(String(server.name)) === mcpSlug(name));

const inline = (path: string) =>
  new OrcaError(
    `mcp_servers is no list of [[tables]] in ${path}, which is unchanged. Edit it by hand.`,
    'config',
  );

/** Returns the file's path. */
export function saveServer(home: string, server: McpServerConfig): string {
  const path = userFiles(home).config;
  const file = readToml(path) ?? parseToml(path, '');
  if (indexOf(file, server.name) !== -1)
    throw new OrcaError(
      `There is a server ${server.name} already. Remove it first: orca mcp remove ${server.name}`,
    );
  if (!appendTables(file, stringify({ mcp_servers: [server] }))) throw inline(path);
  return path;
}

export async function removeServer(home: string, name: string): Promise<string> {
  const file = readToml(userFiles(home).config);
  const index = file ? indexOf(file, name) : -1;
  if (!file || index === -1)
    throw new OrcaError(
      `Your config has no server ${name}. \`orca mcp list\` shows where each is defined.`,
      'notFound',
    );
  if (!(await removeTables(file, [['mcp_servers', index]]))) throw inline(file.path);
  return file.path;
}
