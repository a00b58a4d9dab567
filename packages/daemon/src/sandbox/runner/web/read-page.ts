// Has a page read by a program of its own, which a hostile page can keep busy or exhaust without harm.
import { OrcaError } from '@orca/protocol/errors';
import type { Requests, Results } from '../../wire.ts';
import type { Call } from '../call.ts';
import { runHelper } from '../run-helper.ts';

const MAX_HEAP_MB = 1024;

const bodies = new Map<string, string>();

export async function addPagePart({ id, base64 }: Requests['pagePart']): Promise<null> {
  bodies.set(id, (bodies.get(id) ?? '') + base64);
  return null;
}

export async function readPage(request: Requests['page'], { host, signal }: Call): Promise<Results['page']> {
  const base64 = bodies.get(request.id) ?? '';
  bodies.delete(request.id);
  const parts: string[] = [];
  const { code } = await runHelper(
    process.execPath,
    [`--max-old-space-size=${MAX_HEAP_MB}`, host.binary('pageReader')],
    {
      cwd: '/',
      env: {},
      signal,
      input: JSON.stringify({ ...request, base64 }),
      onText: (text) => parts.push(text) > 0,
    },
  );
  if (code !== 0) throw new OrcaError('The page is too complex to read. A command can download it.');
  const answer: Results['page'] | { error: string } = JSON.parse(parts.join(''));
  if ('error' in answer) throw new OrcaError(answer.error);
  return answer;
}
