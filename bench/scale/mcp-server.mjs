// An MCP server with as many tools, prompts and resources as its argument says, and results of any size.
import { createInterface } from 'node:readline';

const many = (make) => Array.from({ length: Number(process.argv[2]) }, (_, at) => make(at));
const words = (bytes) => 'a "row" of a large result, 🐋\n'.repeat(bytes / 33);
const rows = (bytes) => Array.from({ length: bytes / 40 }, (_, id) => ({ id, name: 'a row', ok: true }));
const text = (text) => ({ type: 'text', text });
const field = { type: 'string', description: 'What the operation works on, by its name or its number.' };
const send = (message) => console.log(JSON.stringify({ jsonrpc: '2.0', ...message }));

const RESULTS = {
  text: (bytes) => ({ content: [text(words(bytes))] }),
  rows(bytes) {
    const structuredContent = { rows: rows(bytes / 3) };
    return { content: [text(JSON.stringify(structuredContent, null, 1))], structuredContent };
  },
  blocks: (bytes) => ({ content: rows(bytes / 10).map(({ name }) => text(name)) }),
  progress(bytes, progressToken) {
    for (let progress = 0; progress < bytes / 1000; progress++)
      send({ method: 'notifications/progress', params: { progressToken, progress, message: 'a row' } });
    return { content: [text('a row')] };
  },
};

const ANSWERS = {
  initialize: ({ protocolVersion }) => ({
    protocolVersion,
    capabilities: { tools: {}, prompts: {}, resources: {} },
    serverInfo: { name: 'large', version: '1' },
  }),
  'tools/list': () => ({
    tools: many((at) => ({
      name: `operation${at}`,
      description: `Does operation ${at} on a record. `.repeat(10),
      inputSchema: { type: 'object', properties: { a: field, b: field, c: field, d: field } },
      annotations: { readOnlyHint: true, openWorldHint: false },
    })),
  }),
  'prompts/list': () => ({ prompts: many((at) => ({ name: `prompt${at}`, arguments: [{ name: 'a' }] })) }),
  'resources/list': () => ({ resources: many((at) => ({ uri: `large://${at}`, name: `record ${at}` })) }),
  'resources/read': ({ uri }) => ({ contents: [{ uri, text: words(Number(uri.split('//')[1])) }] }),
  'tools/call': ({ arguments: { shape, bytes }, _meta }) => RESULTS[shape](bytes, _meta.progressToken),
};

createInterface({ input: process.stdin }).on('line', (line) => {
  const { id, method, params } = JSON.parse(line);
  if (id !== undefined) send({ id, result: ANSWERS[method]?.(params) ?? {} });
});
