// What text picks up when it is copied from a page or a chat. A parser only reports that it is confused there.

const TRACES: [sign: RegExp, what: string][] = [
  [/^```/, 'a Markdown fence. Remove it'],
  [/^[^#"':=]*(?:[:=] *)?[\u00a0\u202f]/, 'a no-break space. Type a plain one in its place'],
];

/** A sentence for a message about text that could not be parsed. */
export function repairAdvice(text: string): string {
  for (const [at, line] of text.split('\n').entries()) {
    const what = TRACES.find(([sign]) => sign.test(line))?.[1];
    if (what) return `Line ${at + 1} has ${what}.`;
  }
  return 'Correct the file and try again.';
}
