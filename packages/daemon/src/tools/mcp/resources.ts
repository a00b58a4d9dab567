// The tools for a server's resources. The model is told of them with the tools of a server that has some.
import { unescape as percentDecoded } from 'node:querystring';
import type * as z from 'zod';
import { mcpSlug } from '../../config/mcp.ts';
import { isTable } from '../../config/values.ts';
import { sdk } from '../../extensions/mcp/sdk.ts';
import { argumentsOf, nonEmpty } from '../arguments.ts';
import type { Tool } from '../tool.ts';
import { accessOf } from './access.ts';
import { contentOf, resultFrom } from './content.ts';

const listSchema = argumentsOf({ server: nonEmpty.optional() });
const readSchema = argumentsOf({ server: nonEmpty, uri: nonEmpty });

const lister = (
  name: string,
  description: string,
  method: string,
  key: string,
): Tool<z.infer<typeof listSchema>> => ({
  name,
  description,
  schema: listSchema,
  action: 'read',
  parallel: true,
  target: ({ server = '' }) => server,
  effects: async () => [{ kind: 'call', tool: name }],
  async run({ server: named }, context) {
    const mcp = accessOf(context);
    if (!named) await mcp.wake();
    const all = named
      ? [await mcp.ready(named)]
      : mcp.entries().flatMap(({ server }) => (server?.state === 'ready' ? server : []));
    const servers = all.filter(({ hasResources }) => hasResources);
    if (servers.length === 0) return { output: 'No such server that runs has resources.' };
    return resultFrom(servers.map(({ definition }) => definition.id).join(', '), context, async () => {
      const lists = servers.map(async (server) => {
        const items = await server.list(method, key, { signal: context.signal }).catch((error): unknown[] => {
          // Many servers have resources and no templates, and say so with an error.
          if (error?.code === sdk().ErrorCode.MethodNotFound) return [];
          throw error;
        });
        return items
          .filter(isTable)
          .map(({ uri, uriTemplate, name, description, mimeType }) =>
            JSON.stringify({ server: server.definition.id, uri, uriTemplate, name, description, mimeType }),
          );
      });
      return { text: (await Promise.all(lists)).flat().join('\n') };
    });
  },
});

const readResource: Tool<z.infer<typeof readSchema>> = {
  name: 'read_mcp_resource',
  description: "Read a server's resource.",
  schema: readSchema,
  action: 'read',
  parallel: true,
  target: ({ server, uri }) => `${server}:${uri}`,
  async effects({ server, uri }, context) {
    const id = mcpSlug(server);
    const entry = accessOf(context)
      .entries()
      .find(({ definition }) => definition.id === id);
    // A deny rule has to hold in every spelling that the server reads as the same.
    const uris = [uri, percentDecoded(URL.parse(percentDecoded(uri))?.href ?? uri)];
    const targets = [entry?.definition.config.name ?? id, id].flatMap((name) =>
      uris.map((it) => `${name}:${it}`),
    );
    return [...new Set(targets)].map((target) => ({
      kind: 'extension',
      tool: 'read_mcp_resource',
      target,
      changes: false,
      // One spelling is enough to ask about, and to allow.
      sends: !!entry?.definition.config.url && target === `${id}:${uri}`,
      isConfined: false,
    }));
  },
  async run({ server: named, uri }, context) {
    const server = await accessOf(context).ready(named);
    return resultFrom(server.definition.id, context, async () => {
      const answer = await server.request('resources/read', { uri }, { signal: context.signal });
      const blocks = [answer.contents ?? []].flat().map((resource) => ({ type: 'resource', resource }));
      return contentOf(blocks, context.supportsImages);
    });
  },
};

export const resourceTools: Tool[] = [
  lister('list_mcp_resources', "List a server's resources.", 'resources/list', 'resources'),
  lister(
    'list_mcp_resource_templates',
    "List the patterns of a server's resource URIs.",
    'resources/templates/list',
    'resourceTemplates',
  ),
  readResource,
];
