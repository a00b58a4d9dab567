// The fixture of the black-box tests.
import { test as base } from 'vitest';
import { Orca } from './harness.ts';
import { ScriptedModel } from './model.ts';

export { CHECKOUT, KEY } from './harness.ts';

export const test = base.extend({
  // biome-ignore lint/correctness/noEmptyPattern: vitest reads a fixture's needs from this pattern
  model: async ({}, use) => {
    const model = await ScriptedModel.start();
    await use(model);
    await model.close();
  },
  orca: async ({ model, task }, use) => {
    const orca = new Orca(model);
    await use(orca);
    if (task.result?.state === 'fail') console.error(orca.describe());
    await orca.close();
  },
});
