// Seeded noise on the daemon's socket, and on an agent's control socket.
import { randomUUID } from 'node:crypto';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { dirname } from 'node:path';
import { text } from 'node:stream/consumers';
import fc from 'fast-check';
import { expect, onTestFinished } from 'vitest';
import { ERROR_CODES } from '../../packages/protocol/src/errors.ts';
import { METHODS } from '../../packages/protocol/src/methods.ts';
import { Client } from '../daemon/client.ts';
import { hostAgent } from '../fleet/control-helpers.ts';
import { remoteServer } from '../mcp/remote-server.ts';
import { site } from '../network/servers.ts';
import { say } from '../support/model.ts';
import { test } from '../support/orca.ts';
import { ended } from '../support/process.ts';
import { answerAll, bugsOf, PATIENCE, report, SEED, sized } from './helpers.ts';
import { mutated } from './noise.ts';

const samples = (arbitrary, count) => fc.sample(arbitrary, { seed: SEED, numRuns: count, unbiased: true });

/** A value for a JSON Schema, in which the fields named in `known` are real. */
function example(schema, known) {
  const choice = schema.anyOf?.[0] ?? schema.oneOf?.[0];
  if (choice) return example(choice, known);
  if (schema.properties) {
    const names = Object.keys(schema.properties).filter(
      (it) =>
        it in known || schema.required?.includes(it) || /number|integer/.test(schema.properties[it].type),
    );
    return Object.fromEntries(names.map((it) => [it, known[it] ?? example(schema.properties[it], known)]));
  }
  const plain = {
    string: 'a',
    integer: Math.max(1, schema.minimum ?? 1),
    number: 1,
    boolean: false,
    array: schema.minItems && [example(schema.items, known)],
    object: {},
  };
  return schema.const ?? schema.enum?.[0] ?? plain[schema.type] ?? [];
}

const ENDS_DAEMON = /^daemon\/(stop|retire)$/;
/** What takes away what other methods need comes after them. */
const rank = (method) => (ENDS_DAEMON.test(method) ? 2 : Number(method.endsWith('/remove')));

/** Gives each method that reaches out something of the test's own to reach. Returns the fields that name those. */
async function surroundings(orca) {
  const [remote, tracker] = [await remoteServer(), await site('{}')];
  onTestFinished(remote.close);
  const [bin, location] = [`${orca.root}/bin`, `${orca.root}/kit`];
  orca.write({
    [`${location}/SKILL.md`]: 'Do it.',
    [`${location}/orca-plugin.toml`]: 'name = "a"\ndescription = "A kit"\ncapabilities = ["skills"]',
  });
  // No keychain of the machine's is asked.
  mkdirSync(bin);
  for (const name of ['secret-tool', 'gh'])
    writeFileSync(`${bin}/${name}`, '#!/bin/sh\nexit 1', { mode: 0o755 });
  orca.env.PATH = `${bin}:${orca.env.PATH}`;
  orca.configure(`issues = { github_url = "${tracker.url}", linear_url = "${tracker.url}" }\n`);
  // Noise is only ever added to the end of these, which cannot change the host.
  const server = { name: 'a', url: `${remote.url}/private` };
  return {
    'mcp/add': { server },
    'mcp/login': { redirectUrl: `${remote.url}/back` },
    'mcp/authorize': { redirect: `${remote.url}/back?code=a&state=a` },
    'mcp/list': { action: 'wait' },
    'mcp/prompt': { command: 'mcp__a__a' },
    'issue/read': { ref: 'owner/app#1' },
    'key/set': { provider: 'openai', key: 'a' },
    'job/wait': { seen: 'a' },
    'skill/add': { location },
    'plugin/add': { location },
  };
}

test(
  'each spoilt request gets a result or a refusal, and never an internal error',
  PATIENCE,
  async ({ orca, model }) => {
    answerAll(model, () => say('done'));
    const particular = await surroundings(orca);
    let client = await Client.open(orca);
    const { id: session } = await client.startTurn(orca, 'go');
    await client.event('turn.ended');
    const { workspace } = orca;
    // It is put in afterwards: a spoilt environment could name another home or endpoint.
    const known = { session, workspace, cwd: workspace, query: 'go', caller: 'CALLER' };
    const caller = JSON.stringify({ cwd: workspace, env: orca.env });
    const withCaller = (value) => JSON.stringify(value).replace('"CALLER"', caller);
    const methods = Object.keys(METHODS).sort((a, b) => rank(a) - rank(b));
    const frames = methods.flatMap((method) => {
      const params = example(METHODS[method].params.toJSONSchema({ io: 'input', unrepresentable: 'any' }), {
        ...known,
        ...particular[method],
      });
      const { error } = METHODS[method].params.safeParse(JSON.parse(withCaller(params)));
      expect.soft(error?.message, method).toBeUndefined();
      const spoilt = samples(mutated(params), sized(3, ENDS_DAEMON.test(method) ? 50 : 500));
      return [params, ...spoilt].map((it) => ({ jsonrpc: '2.0', method, params: it }));
    });
    const faults = new Map();
    let served = 0;
    for (const frame of frames) {
      const id = randomUUID();
      const { pid } = orca.address();
      client.messages = [];
      client.socket.send(withCaller({ ...frame, id }));
      const { error, result } = await client.until(() => client.messages.find((it) => it.id === id));
      if (ENDS_DAEMON.test(frame.method) && result) {
        await ended(pid);
        client = await Client.open(orca);
      }
      if (error?.code !== ERROR_CODES.invalidParams) served++;
      if (error?.code === ERROR_CODES.internal)
        faults.set(
          `${frame.method}: ${error.message.slice(0, 60)}`,
          JSON.stringify(frame.params).slice(0, 200),
        );
    }
    expect([...faults]).toEqual([]);

    const envelopes = samples(
      mutated({ jsonrpc: '2.0', id: 'noise', method: 'daemon/status', params: {} }),
      sized(20, 2000),
    );
    const bytes = samples(fc.uint8Array(), sized(20, 2000));
    for (const frame of [...envelopes.map((it) => JSON.stringify(it)), ...bytes, '['.repeat(100_000)])
      client.socket.send(frame);
    await orca.json(['halt']);
    expect(await client.call('daemon/status', {})).toMatchObject({ pid: orca.address().pid });
    expect(bugsOf(orca)).toEqual([]);
    report(
      `${frames.length} requests to ${methods.length} methods (${served} well-formed), and ${envelopes.length + bytes.length} bad frames`,
    );
  },
);

test('each spoilt frame on the control socket gets one answer', PATIENCE, async ({ orca }) => {
  const agent = await hostAgent(orca, 'agent', ['--grant', 'mail,terminal']);
  const folder = dirname(dirname((await agent.sh('echo $ORCA_CONTROL')).trim()));
  const { token, verbs } = JSON.parse(readFileSync(`${folder}/pass.json`, 'utf8'));
  const known = { to: 'owner', command: 'true' };
  const requests = verbs
    .filter(({ name }) => !name.endsWith('wait'))
    .flatMap(({ name, parameters }) =>
      samples(mutated({ verb: name, arguments: example(parameters, known) }), sized(5, 100)),
    );
  const frames = [
    ...requests.map((it) => JSON.stringify({ token, ...it })),
    ...samples(fc.uint8Array(), sized(5, 100)),
  ];
  for (const frame of frames) {
    const socket = connect(`${folder}/socket`);
    socket.write(Buffer.concat([Buffer.from(frame), Buffer.from('\n')]));
    const { output } = JSON.parse(await text(socket));
    expect
      .soft(output, String(frame).slice(80, 300))
      .not.toMatch(/Cannot read prop|Cannot convert|is not (a function|iterable)|must be (of type|a string)/);
  }
  expect(await agent.sh('orca mail inbox')).toContain('"messages"');
  expect(await orca.run(['audit', 'verify'])).toMatchObject({ code: 0 });
  expect(bugsOf(orca)).toEqual([]);
  report(`${frames.length} frames`);
});
