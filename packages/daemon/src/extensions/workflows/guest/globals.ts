import type { FromScript } from '../wire.ts';
import type { boards } from './boards.ts';

type Options = Record<string, unknown>;
type PhaseTable = {
  name?: string;
  title?: string;
  parallel?: boolean;
  tasks?: Options[];
  fallback?: unknown;
};

interface Exports {
  meta?: { name?: string; description?: string; phases?: (string | PhaseTable)[] };
  phases?: (string | PhaseTable)[];
  default?: unknown;
}

/**
 * Gives a script its globals, and returns the functions that drive it. It runs in the interpreter as text, so it
 * can use nothing of this module.
 */
export function install(makeBoards: typeof boards, argsJson: string, maxLines: number) {
  const { parse, stringify } = JSON;
  const outbox: FromScript[] = [];
  const calls = new Map<
    number,
    { phase?: Phase; resolve(value: unknown): void; reject(error: Error): void }
  >();
  type Phase = { name: string };
  let open: Phase[] = [];
  let current: Phase | undefined;
  let marker: Phase | undefined;
  let script: Exports | undefined;
  let args = parse(argsJson);
  let lastId = 0;
  let lines = 0;
  let hasMeta = false;

  const text = (value: unknown) => (typeof value === 'string' ? value : (stringify(value, null, 2) ?? ''));
  const reason = (error: unknown) => (error instanceof Error ? error.message : text(error));
  const settle = (step: unknown, input?: unknown) => (typeof step === 'function' ? step(input) : step);

  function agent(prompt: unknown, given?: Options) {
    if (typeof prompt !== 'string' || !prompt.trim())
      throw new TypeError('An agent needs a prompt, as a string. Did an await go missing?');
    const { schema, isolation, model, subagent_type, agentType, label, description } = given ?? {};
    const options = { schema, isolation, model, role: subagent_type ?? agentType };
    const request = { id: ++lastId, prompt, phase: current?.name, label: label ?? description, options };
    // Copied, since the script may change its objects before they are sent.
    outbox.push({ type: 'agent', ...parse(stringify(request)) });
    // Made here for the sake of its line number.
    const failure = new Error();
    return new Promise((resolve, reject) => {
      const fail = ({ message }: Error) => reject(Object.assign(failure, { message }));
      calls.set(request.id, { phase: current, resolve, reject: fail });
    });
  }

  /** Waits for all, even if one fails, so that no work is cut short. */
  async function parallel(items: Iterable<unknown>) {
    const results = await Promise.allSettled([...items].map(async (item) => settle(item)));
    return results.map((result) => {
      if (result.status === 'rejected') throw result.reason;
      return result.value;
    });
  }

  async function pipeline(steps: Iterable<unknown>) {
    let value: unknown;
    for (const step of steps) value = await settle(step, value);
    return value;
  }

  function enter(name: unknown): Phase {
    current = { name: String(name) };
    open.push(current);
    outbox.push({ type: 'phase', phase: current.name, state: 'started' });
    return current;
  }

  function leave(phase: Phase | undefined, error?: string) {
    if (!phase) return;
    open = open.filter((it) => it !== phase);
    current = open.at(-1);
    outbox.push({
      type: 'phase',
      phase: phase.name,
      state: error === undefined ? 'completed' : 'failed',
      error,
    });
  }

  async function phase(name: unknown, body?: unknown, { fallback }: { fallback?: unknown } = {}) {
    if (body === undefined) {
      if (marker?.name === name) return undefined;
      leave(marker);
      marker = enter(name);
      return undefined;
    }
    const entered = enter(name);
    try {
      const result = await settle(body);
      leave(entered);
      return result;
    } catch (thrown) {
      const error = reason(thrown);
      leave(entered, error);
      if (fallback === 'continue') return { fallback, error };
      if (typeof fallback === 'function') return fallback({ name, error });
      if (fallback instanceof Object && 'value' in fallback) return fallback.value;
      throw thrown;
    }
  }

  const declared = () =>
    (script?.phases ?? script?.meta?.phases ?? []).map((it, index) =>
      typeof it === 'string' ? { name: it } : { ...it, name: it.name ?? it.title ?? `phase-${index + 1}` },
    ) as (PhaseTable & { name: string })[];

  async function runTables() {
    const phases: { name: string; results: unknown }[] = [];
    for (const table of declared()) {
      const before = phases.at(-1)?.results;
      const context =
        Array.isArray(before) && before.length > 0 ? `\n\n[Previous phase outputs]\n${text(before)}` : '';
      const steps = (table.tasks ?? []).map(
        (task) => () => agent(task.prompt && task.prompt + context, task),
      );
      const inOrder = async () => {
        const results = [];
        for (const step of steps) results.push(await step());
        return results;
      };
      const results = await phase(table.name, table.parallel ? () => parallel(steps) : inOrder, table);
      phases.push({ name: table.name, results });
    }
    return { phases };
  }

  function checkArgs(specs: Record<string, { type?: string; required?: boolean; default?: unknown }>) {
    args = { ...args };
    for (const [name, spec] of Object.entries(specs)) {
      const value = args[name] ?? spec.default;
      const type = Array.isArray(value) ? 'array' : typeof value;
      if (value === undefined && spec.required) throw new Error(`The argument "${name}" is required.`);
      if (value !== undefined && spec.type && spec.type !== 'json' && spec.type !== type)
        throw new TypeError(`The argument "${name}" must be of type ${spec.type}, and is of type ${type}.`);
      args[name] = value;
    }
    Object.assign(globalThis, { args });
  }

  function fail(error: unknown) {
    const [, line] = (error instanceof Error && /\(?script:(\d+)/.exec(error.stack ?? '')) || [];
    outbox.push({ type: 'error', message: `${reason(error)}${line ? ` (line ${line})` : ''}` });
  }

  function takeMeta() {
    try {
      const { name, description = '' } = script?.meta ?? {};
      const meta = { name: name as string, description, phases: declared().map((it) => it.name) };
      hasMeta = !!name;
      if (hasMeta) outbox.unshift({ type: 'meta', meta });
    } catch {
      // The script stopped before it got as far as its meta.
    }
  }

  function log(...values: unknown[]) {
    if (++lines <= maxLines) outbox.push({ type: 'log', text: values.map(text).join(' ') });
  }

  Object.assign(
    globalThis,
    makeBoards(() => current?.name),
    {
      args,
      agent,
      phase,
      parallel,
      pipeline,
      log,
      console: { log, info: log, warn: log, error: log },
      __orca: {
        set exports(namespace: Exports) {
          script = namespace;
        },
        set args(specs: Parameters<typeof checkArgs>[0]) {
          checkArgs(specs);
        },
      },
    },
  );

  return {
    fail,
    async follow(evaluation: unknown) {
      try {
        await evaluation;
        const tables = declared().some(({ tasks }) => tasks) ? runTables : undefined;
        const value = await settle(script && 'default' in script ? script.default : tables, args);
        leave(marker);
        outbox.push({ type: 'result', result: text(value) });
      } catch (error) {
        leave(marker, reason(error));
        fail(error);
      }
    },
    deliver(json: string) {
      const { id, text, isJson, error } = parse(json);
      const call = calls.get(id);
      calls.delete(id);
      // What the script does next belongs to the phase that waited for this call, also if phases overlap.
      current = open.find((it) => it === call?.phase && it !== marker) ?? open.at(-1);
      try {
        if (error !== undefined) throw new Error(error);
        // The masking of a secret can break the JSON that held it.
        call?.resolve(isJson ? parse(text) : text);
      } catch (failure) {
        call?.reject(failure as Error);
      }
    },
    flush() {
      if (!hasMeta) takeMeta();
      return stringify(outbox.splice(0));
    },
  };
}
