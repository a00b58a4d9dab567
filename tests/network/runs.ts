import { payloads } from '../exec/helpers.ts';
import { call, say } from '../support/model.ts';

/** A run in the default mode, with nobody to ask. */
export const unattended = (orca, steps, args = [], options = {}) =>
  orca.play(steps, { mode: 'auto-edit', args, ...options });

/** A run in the default mode that waits for answers. `question` resolves with the next one. */
export function attended(orca, steps, args = []) {
  orca.model.script(...steps, say('done'));
  const run = orca.startWaiting(args);
  let asked = 0;
  const question = () => {
    const index = asked++;
    return run.until(() => payloads(run, 'approval.requested')[index]);
  };
  const answer = async (decision, ...more) => {
    const approval = await question();
    await orca.json(['approvals', decision, approval.id, ...more]);
    return approval;
  };
  return Object.assign(run, { question, answer });
}

export const request = (permissions) => call('request_permissions', { reason: 'for the tests', permissions });

/** The JSON of the latest request's command results. Any other result stays text. */
export const results = ({ model }) =>
  model.results.map((text) => (text.startsWith('{') ? JSON.parse(text) : text));

export const outputs = (orca) => results(orca).map((result) => result.output ?? result);

export const allow = (...rules) => rules.flatMap((rule) => ['--allow', rule]);

/** Shell that waits until the test has written a file. */
export const awaitFile = (name) => `until [ -e ${name} ]; do sleep 0.05; done`;
