// The methods that add, list, pause, run and remove automations.

import type { Automation } from '../fleet/automations/automation.ts';
import type { Automations } from '../fleet/automations/automations.ts';
import { createPace } from '../store/pace.ts';
import type { Handlers } from './connection.ts';

const defining = () => import('../fleet/automations/define.ts');

export function createAutomationHandlers(automations: Automations) {
  async function describe(chosen: Automation[]) {
    const { services, problems } = await automations.open();
    const { obstacles } = await defining();
    const warnings = [...problems];
    const pace = createPace();
    for (const it of chosen) {
      if (it.nextAt) warnings.push(...(await obstacles(it, services)));
      await pace();
    }
    return { automations: chosen.map(({ shown }) => shown), warnings };
  }

  return {
    async 'automation/add'(params) {
      const scheduler = await automations.open();
      const automation = await (await defining()).define(params, scheduler.services);
      scheduler.add(automation);
      return { automation: automation.shown, warnings: (await describe([automation])).warnings };
    },

    'automation/list': async () => describe((await automations.open()).all),

    async 'automation/pause'({ name }) {
      const scheduler = await automations.open();
      const chosen = name ? [scheduler.get(name)] : scheduler.all;
      await scheduler.setState(chosen, 'paused');
      return describe(chosen);
    },

    async 'automation/resume'({ name }) {
      const scheduler = await automations.open();
      const chosen = name ? [scheduler.get(name)] : scheduler.all;
      await scheduler.setState(
        name ? chosen : chosen.filter(({ record }) => record.state === 'halted'),
        'scheduled',
      );
      return describe(chosen);
    },

    async 'automation/run'({ name, ...client }) {
      const scheduler = await automations.open();
      return { run: scheduler.runNow(scheduler.get(name), client) };
    },

    async 'automation/history'({ name, waitFor }, { connection }) {
      const scheduler = await automations.open();
      const automation = scheduler.get(name);
      if (waitFor) await scheduler.waitFor(automation, waitFor, connection.left);
      return { runs: automation.record.runs };
    },

    async 'automation/remove'({ name }) {
      const scheduler = await automations.open();
      await scheduler.remove(scheduler.get(name));
      return {};
    },
  } satisfies Partial<Handlers>;
}
