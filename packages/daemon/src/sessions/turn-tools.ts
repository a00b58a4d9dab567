// Which of Orca's own tools a turn has. Their order is that of the prompt, which a change would put out of the cache.
import type { Confinement, SessionView } from '@orca/protocol';
import type { Settings } from '../config/settings.ts';
import { searchService } from '../config/web.ts';
import type { ExtensionPlace } from '../extensions/folders.ts';
import { browserTools } from '../tools/browser.ts';
import { builtinTools } from '../tools/builtin.ts';
import { subagentTools } from '../tools/subagent.ts';
import type { Tool } from '../tools/tool.ts';
import { workflowTools } from '../tools/workflow.ts';
import { isGitRoot } from '../workspace/root.ts';
import type { TurnRequest } from './turn-plan.ts';

interface Situation {
  settings: Settings;
  place: ExtensionPlace;
  confinement: Confinement;
  hasDesktop: boolean;
}

/** One that is configured and cannot work is left out, with a line added to `settings.warnings`. */
export function ownTools(
  { caller: { env }, interactive, purpose }: TurnRequest,
  previous: SessionView | undefined,
  { settings, place, confinement, hasDesktop }: Situation,
): Tool[] {
  const browser = browserTools(settings, { env, writable: [place.workspace] });
  return [
    ...builtinTools({
      git: isGitRoot(place.workspace),
      confinement,
      interactive,
      hasDesktop,
      isPlanning: settings.mode === 'plan',
      hasGoal: purpose === 'goal' || previous?.goal?.status === 'active',
      search: searchService(settings, env),
    }),
    ...browser,
    ...subagentTools(settings.subagents),
    ...workflowTools({ settings: settings.workflows, place, interactive }),
  ];
}
