// The first run: a provider, its key, and whether to trust the folder.
import type { Overrides } from '@orca/protocol';
import { DEFAULT_PROVIDER } from '@orca/protocol/constants';
import { OrcaError } from '@orca/protocol/errors';
import { callOnce } from '../connection/connect.ts';
import type { Chat, Preview } from './chat.ts';
import { prompt } from './dialogs/prompt.ts';
import { select } from './dialogs/select.ts';
import { tilde } from './style.ts';

export const CLIENT_NAME = 'chat';

const mustAskTrust = ({ sender }: Chat, { trust, hasProjectFiles, lacksKey }: Preview): boolean =>
  trust === 'undecided' && (hasProjectFiles || lacksKey) && !sender.overrides.trust;

export const needsOnboarding = (chat: Chat, preview: Preview): boolean =>
  preview.lacksKey || mustAskTrust(chat, preview);

/** Returns the model that the user chose, if they were asked for one. */
export async function onboard(
  chat: Chat,
  preview: Preview,
  { mayChooseProvider }: { mayChooseProvider: boolean },
): Promise<Overrides['model']> {
  const model = preview.lacksKey ? await setUpProvider(chat, preview, mayChooseProvider) : undefined;
  if (mustAskTrust(chat, preview)) await askToTrust(chat, preview.workspace);
  return model;
}

async function setUpProvider(
  chat: Chat,
  { providers, setup }: Preview,
  mayChoose: boolean,
): Promise<string | undefined> {
  const choices = providers.map((it) => ({
    label: it.name,
    detail: it.needsKey ? 'needs an API key' : 'runs on your machine',
    value: it,
  }));
  const start = providers.findIndex(({ name }) => name === setup.provider);
  const explanation = 'Choose where the model runs. /model changes it later.';
  for (;;) {
    const provider = mayChoose
      ? await select(chat.ui, { title: 'Welcome to Orca', explanation, choices, start })
      : providers[start];
    if (!provider) break;
    const { name, models } = provider;
    const keepsModel = name === setup.provider;
    const title = `Which model of ${name}?`;
    const listed = {
      title,
      choices: models.map((it) => ({ label: it, value: it })),
      isSearchable: true,
      fromText: String,
    };
    const ask = () => (models.length > 0 ? select(chat.ui, listed) : prompt(chat.ui, { title }));
    const modelName = keepsModel ? setup.model : name === DEFAULT_PROVIDER ? 'auto' : await ask();
    if (!modelName) continue;
    const model = `${name}/${modelName}`;
    const withModel = { ...chat.sender, overrides: { ...chat.sender.overrides, model } };
    const lacksKey = keepsModel || (await callOnce(CLIENT_NAME, 'session/preview', withModel)).lacksKey;
    if (!lacksKey || (await askForKey(chat, name))) return keepsModel ? undefined : model;
    if (!mayChoose) break;
  }
  throw new OrcaError('Orca needs a model. Run `orca` again, or store a key with `orca login`.');
}

/** Returns whether a key was stored. */
export async function askForKey(chat: Chat, provider: string): Promise<boolean> {
  const explanation =
    'Paste it here. It is stored in your keychain, or else in a file that only you can read.';
  const problemWith = (text: string) => (/^[!-~]+$/.test(text) ? undefined : 'A key is one word of ASCII.');
  const key = await prompt(chat.ui, {
    title: `API key for ${provider}`,
    explanation,
    isSecret: true,
    problemWith,
  });
  if (!key) return false;
  const { place = '' } = await callOnce(CLIENT_NAME, 'key/set', {
    caller: chat.sender.caller,
    provider,
    key,
  });
  chat.say(`The key for ${provider} is stored in ${tilde(place)}.`);
  return true;
}

export async function askToTrust({ ui }: Chat, folder: string): Promise<void> {
  const explanation = 'Its AGENTS.md and .orca settings then steer the model. The sandbox holds either way.';
  const choices = [
    { label: 'No, ignore them', value: false },
    { label: 'Yes, trust it', value: true },
  ];
  const trusted = await select(ui, { title: `Trust ${tilde(folder)}?`, explanation, choices });
  if (trusted !== undefined) await callOnce(CLIENT_NAME, 'trust/set', { cwd: folder, trusted });
}
