/** The channels and task lists of a script. It runs in the interpreter as text, so it can use nothing of this module. */
export function boards(currentPhase: () => string | undefined) {
  type Who = { from?: string; by?: string };
  type Item = Record<'id' | 'status' | 'value' | 'claimedBy' | 'completedBy' | 'result', unknown>;
  const channels = new Map<string, unknown[]>();
  const lists = new Map<string, { items: Item[]; firstNumber: number; claimed: number }>();
  let messages = 0;
  let tasks = 0;

  const copy = <T>(value: T): T => JSON.parse(JSON.stringify(value ?? null));
  const who = (options?: Who) => options?.by ?? options?.from ?? currentPhase() ?? 'workflow';
  const named = (name: unknown): string => {
    const text = String(name ?? '').trim();
    if (!text) throw new TypeError('A channel or a task list needs a name.');
    return text;
  };
  const list = (name: string) => lists.get(named(name)) ?? { items: [], firstNumber: 0, claimed: 0 };

  return {
    sendMessage(name: string, message: unknown, options?: Who) {
      const channel = named(name);
      const phase = currentPhase() ?? null;
      const entry = { seq: ++messages, channel, from: who(options), phase, message: copy(message) };
      if (!channels.get(channel)?.push(entry)) channels.set(channel, [entry]);
      return copy(entry);
    },
    readMessages: (name: string) => copy(channels.get(named(name)) ?? []),
    clearMessages: (name: string) => channels.get(named(name))?.splice(0).length ?? 0,
    createTaskList(name: string, values: unknown[] = []) {
      if (!Array.isArray(values)) throw new TypeError('createTaskList takes a name and an array.');
      const blank = { status: 'pending', claimedBy: null, completedBy: null, result: null };
      const items = copy(values).map((value) => ({ id: `workflow-task-${++tasks}`, value, ...blank }));
      lists.set(named(name), { items, firstNumber: tasks - items.length + 1, claimed: 0 });
      return copy(items);
    },
    claimTask(name: string, options?: Who) {
      const queue = list(name);
      const item = queue.items[queue.claimed++];
      return copy(item && Object.assign(item, { status: 'running', claimedBy: who(options) }));
    },
    completeTask(name: string, id: string, result?: unknown, options?: Who) {
      const { items, firstNumber } = list(name);
      const item = items[Number(String(id).split('-').pop()) - firstNumber];
      if (item?.status !== 'running' || item.id !== id)
        throw new Error(`The task list "${name}" has no claimed task "${id}".`);
      return copy(
        Object.assign(item, { status: 'completed', completedBy: who(options), result: copy(result) }),
      );
    },
    listTasks: (name: string) => copy(list(name).items),
  };
}
