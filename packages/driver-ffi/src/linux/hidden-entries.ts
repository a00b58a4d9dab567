// GTK 4 gives an entry that hides its text the role of any other. Only the text that it draws tells them apart.
import type { AtspiRef } from './elements.ts';

const LINE = 3;
/** GTK picks one of these by the font. */
const DOTS = /^([●•✱✺*])\1*$/;
/** Even a field for digits takes it. */
const PROBE = '0';

async function drawnText({ address, space }: AtspiRef): Promise<string> {
  return (await space.bus.call<[string]>(address, 'Text.GetStringAtOffset', 'iu', 0, LINE))[0];
}

/** Once seen, it is remembered, since an empty entry draws nothing. */
export async function isHiddenEntry(ref: AtspiRef): Promise<boolean> {
  const [{ hiddenEntries }, [, path]] = [ref.space, ref.address];
  if (!hiddenEntries.has(path) && DOTS.test(await drawnText(ref).catch(() => ''))) hiddenEntries.add(path);
  return hiddenEntries.has(path);
}

/** Puts a character into an empty entry for a moment, so it is only for one that is about to get text. */
export async function probeEntry(ref: AtspiRef): Promise<boolean> {
  const { address, space } = ref;
  const length = () => space.bus.get<number>(address, 'Text', 'CharacterCount');
  if ((await length()) > 0) return isHiddenEntry(ref);
  await space.bus.call(address, 'EditableText.InsertText', 'isi', 0, PROBE, PROBE.length);
  const isHidden = await isHiddenEntry(ref);
  await space.bus.call(address, 'EditableText.DeleteText', 'ii', 0, await length());
  return isHidden;
}
