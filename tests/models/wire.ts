import { chunk, raw, sse, startStream } from '../support/model.ts';
import { storedText } from '../support/stored.ts';

/** A step that sends exactly these pieces of a stream, and ends. */
export const stream = (...pieces) => raw((response) => startStream(response).end(pieces.flat().join('')));

/** A step that answers with an HTTP error. Unless told otherwise, it asks for no wait. */
export const status = (code, error = {}, headers = { 'retry-after': '0' }) =>
  raw((response) =>
    response.writeHead(code, headers).end(typeof error === 'string' ? error : JSON.stringify({ error })),
  );

export const callDelta = (index, id, name, args) =>
  chunk({ tool_calls: [{ index, id, function: { name, arguments: args } }] });

const named = (event) => `event: ${event.type}\n${sse(event)}`;

/** A whole Messages reply. Each block is its opening, then its deltas. */
export const messagesReply = (blocks, stop_reason = 'end_turn', usage = { input_tokens: 100 }) =>
  [
    { type: 'message_start', message: { usage: { ...usage, output_tokens: 1 } } },
    ...blocks.flatMap(([content_block, ...deltas], index) => [
      { type: 'content_block_start', index, content_block },
      ...deltas.map((delta) => ({ type: 'content_block_delta', index, delta })),
      { type: 'content_block_stop', index },
    ]),
    { type: 'message_delta', delta: { stop_reason }, usage: { output_tokens: 10 } },
    { type: 'message_stop' },
  ].map(named);

export const textBlock = (text) => [
  { type: 'text', text: '' },
  { type: 'text_delta', text },
];

export const toolBlock = (id, name, partial_json) => [
  { type: 'tool_use', id, name, input: {} },
  { type: 'input_json_delta', partial_json },
];

/** A whole Responses reply. */
export const responsesReply = (items, ending = 'completed') =>
  [
    ...items.map((item) => ({ type: 'response.output_item.done', item })),
    { type: `response.${ending}`, response: { usage: { input_tokens: 100, output_tokens: 10 } } },
  ].map(named);

export const messageItem = (text) => ({ type: 'message', content: [{ type: 'output_text', text }] });

/** Adds keyless providers `chat`, `messages` and `responses`, all served by the scripted model. */
export const addProviders = (orca, more = '') =>
  orca.configure(
    ['chat', 'messages', 'responses']
      .map((name) => `[providers.${name}]\nformat = "${name}"\nbase_url = "${orca.model.url}/v1"\n`)
      .join('') + more,
  );

const JSONL = ['--mode', 'full-auto', '--output-format', 'jsonl'];

export const start = (orca, args = [], env = {}) => orca.start(['exec', ...JSONL, ...args, 'go'], { env });

export const exec = (orca, args, env) => start(orca, args, env).done;

export const payloads = (run, type) => run.events.filter((it) => it.type === type).map((it) => it.payload);

export const retries = (run) => payloads(run, 'provider.retry').map(({ kind }) => kind);

export const failure = (run) => run.events.at(-1).payload.terminal.failed?.message;

/** The stored events of a type in the latest session. */
export async function stored(orca, type) {
  const { events } = await orca.json(['sessions', 'show', 'latest']);
  return events.filter((event) => event.type === type);
}

/** Every byte that Orca has written in its home. */
export const homeContents = (orca) => storedText(orca, (file) => !/(config\.toml|auth\.json)$/.test(file));

export const PIXEL =
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==';
