// A server's tool, as one of Orca's.

import * as z from 'zod';
import type { McpTool } from '../../extensions/mcp/catalog.ts';
import type { Server } from '../../extensions/mcp/server.ts';
import type { GiveWay } from '../../store/pace.ts';
import type { Tool } from '../tool.ts';
import { contentOf, resultFrom } from './content.ts';

const MAX_PROGRESS = 500;
/** A longer result goes to a file, where a repetition costs less than looking for it. */
const MAX_COMPARED = 1_000_000;

/** The server checks them against its own schema. */
const schema = z.record(z.string(), z.unknown(), 'They must be an object');

export function serverTool(
  server: Server,
  tool: McpTool,
  isConfined: boolean,
  giveWay: GiveWay,
): Tool<z.infer<typeof schema>> {
  const { name, plainName, ownName, description, parameters, isReadOnly, isOpenWorld } = tool;
  const { id, config } = server.definition;
  // What a confined server sends passes the network gate. A tool that does not say is judged by where it runs.
  const reachesOthers = !isConfined && (isOpenWorld ?? !!config.url);
  return {
    name,
    description,
    schema,
    parameters,
    action: isReadOnly ? 'read' : 'write',
    isCommand: !isReadOnly,
    parallel: isReadOnly,
    target: (args) => JSON.stringify(args),
    effects: async (args) => [
      {
        kind: 'extension',
        tool: name,
        changes: !isReadOnly,
        sends: reachesOthers && Object.keys(args).length > 0,
        isConfined,
        mcp: { server: id, plainName, isOutbound: isOpenWorld !== false },
      },
    ],
    run: (args, context) =>
      resultFrom(id, context, async () => {
        const { content, structuredContent, isError } = await server.request(
          'tools/call',
          { name: ownName, arguments: args },
          {
            signal: context.signal,
            onprogress: ({ progress, total, message = '' }) =>
              context.emit(
                `${`${progress}${total ? `/${total}` : ''} ${message.slice(0, MAX_PROGRESS)}`.trim()}\n`,
              ),
          },
        );
        const { text, images } = contentOf(Array.isArray(content) ? content : [], context.supportsImages);
        await giveWay(text.length);
        const data = repeats(text, structuredContent) ? '' : JSON.stringify(structuredContent);
        return { text: [text, data].filter(Boolean).join('\n'), images, isError: isError === true };
      }),
  };
}

/** Most servers send their structured content as text too, or wrap their text in it. */
function repeats(text: string, data: unknown): boolean {
  if (!data) return true;
  const squeezed = (json: string) => json.replace(/\s+/g, '');
  const [only, another] = Object.values(data);
  const isWrapper =
    another === undefined &&
    (typeof only === 'string'
      ? text.includes(only)
      : Array.isArray(only) && only[0]?.type === 'image' && !!only[0].data);
  if (isWrapper || text.length > MAX_COMPARED) return isWrapper;
  return squeezed(text).includes(squeezed(JSON.stringify(data)));
}
