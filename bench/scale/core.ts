// Files, commands, messages and the store.
import { bash, call, say } from '../../tests/support/model.ts';
import { fillRepository, fillStore, pathOf, playLongSession } from '../support/inputs.ts';
import { command, inBridge, inChat } from '../support/interfaces.ts';
import { commands, everywhere, LINE, lines, SUCCEEDED, shell, tool, turn } from './cases.ts';

export const CORE = {
  repository: {
    unit: 'files',
    size: 10_000,
    build: fillRepository,
    cases: {
      'first command': turn(() => shell('echo $RANDOM > probe.txt'), SUCCEEDED),
      ...everywhere(
        'edit',
        () => call('edit', { path: pathOf(1), old_text: ' = ', new_text: ' =  ', replace_all: true }),
        /edited/,
      ),
      'grep, every line': tool('grep', { pattern: 'const' }, /const/),
      'grep, no line': tool('grep', { pattern: 'nowhere' }, /no matches/),
      glob: tool('glob', { pattern: '**/*.ts' }, /\.ts/),
      'glob, fuzzy': tool('glob', { mode: 'fuzzy', query: 'pm1f' }, /\.ts/),
      git_status: tool('git_status', {}, /main/),
      '@ in the chat': (orca) =>
        inChat(orca, [], (shows, terminal) => {
          terminal.type('@f9999');
          return shows(/f9999\.ts/);
        }),
      'a command changes a tenth': turn(
        () => shell("find packages -name '*0.ts' | xargs truncate -s +1"),
        SUCCEEDED,
      ),
      ...commands('diff', 'rewind ID --yes', 'doctor'),
      ...commands('worktree create w', 'worktree list', 'worktree diff w', 'worktree rm w'),
    },
  },
  file: {
    unit: 'MB',
    size: 20,
    build(orca, size) {
      orca.write({ 'large.txt': `${lines(size * 1e6)}the end\n`, 'line.txt': 'word '.repeat(size * 2e5) });
      orca.write({ 'quarter.txt': `${lines(size * 25e4)}the end\n` });
    },
    cases: {
      ...everywhere('read_file', () => call('read_file', { path: 'large.txt' }), /compute/),
      'read_file, the end': turn(
        (size) =>
          call('read_file', { path: 'large.txt', offset: Math.floor((size * 1e6) / (LINE.length + 1)) }),
        /the end/,
      ),
      'read_file, one line': tool('read_file', { path: 'line.txt' }, /word/),
      'grep, every line': tool('grep', { pattern: 'const', path: 'large.txt' }, /const/),
      'grep, one line': tool('grep', { pattern: 'word', path: 'line.txt' }, /word/),
      'edit, a quarter of the size': tool(
        'edit',
        { path: 'quarter.txt', old_text: 'the end', new_text: 'the end.' },
        /edited/,
      ),
      'edit that misses': tool(
        'edit',
        { path: 'quarter.txt', old_text: 'export const valve = compute(first);', new_text: '' },
        /not/,
      ),
      'edit of every line': tool(
        'edit',
        { path: 'quarter.txt', old_text: ' //', new_text: '  //', replace_all: true },
        /edited/,
      ),
      ...commands('diff', 'rewind ID --yes'),
    },
  },
  output: {
    unit: 'MB',
    size: 100,
    cases: {
      ...everywhere('lines', (size) => shell(`yes '${LINE}' | head -c ${size}MB`), SUCCEEDED),
      'one line': turn((size) => shell(`yes | tr -d '\\n' | head -c ${size / 10}MB`), SUCCEEDED),
      binary: turn((size) => shell(`head -c ${size}MB /dev/zero`), SUCCEEDED),
      'a tenth, on a terminal': turn(
        (size) => bash(`yes '${LINE}' | head -c ${size / 10}MB`, { terminal: 'pty', yield_time_ms: 30_000 }),
        SUCCEEDED,
      ),
    },
  },
  message: {
    unit: 'kB',
    size: 100,
    cases: {
      ...everywhere('reply', (size) => ({
        ...shell('true'),
        text: lines(size * 1000)
          .replaceAll('file\n', 'file\n\n')
          .match(/.{1,20}/gs),
      })),
      ...everywhere(
        'write_file',
        (size) => call('write_file', { path: `${Math.random()}.ts`, content: lines(size * 1000) }),
        /wrote/,
      ),
      async 'output schema'(orca, size) {
        const fields = Array.from({ length: size / 5 }, (_, at) => [
          `field${at}`,
          { type: 'string', description: LINE },
        ]);
        orca.write({ 'schema.json': JSON.stringify({ properties: Object.fromEntries(fields) }) });
        orca.model.script(say('{"field1":"a"}'));
        await command(orca, ['exec', '--output-schema', 'schema.json', 'go']);
      },
      'here-document': turn((size) => shell(`cat > notes.txt <<'END'\n${lines(size * 100)}END`), SUCCEEDED),
      'many commands': turn(
        (size) => shell('true a b c && echo "$PWD" > /dev/null\n'.repeat(size * 2)),
        SUCCEEDED,
      ),
      'prompt, eight times the size': (orca, size) =>
        turn(
          () => [],
          undefined,
          () => command(orca, ['exec'], { input: lines(size * 8000) }),
        )(orca),
    },
  },
  session: {
    unit: 'steps',
    size: 60,
    build: playLongSession,
    cases: {
      ...commands('sessions show ID', 'sessions export ID', 'diff'),
      attach: (orca, _, session) => inChat(orca, ['attach', session], (shows) => shows(/done/)),
      ...Object.fromEntries(
        ['acp', 'app-server'].map((name) => [
          `load, ${name}`,
          (orca, _, session) => inBridge(orca, name, ({ load }, peer) => load(peer, session)),
        ]),
      ),
      resume: turn(
        () => [],
        undefined,
        (orca) => command(orca, ['exec', '--continue', '--base-url', orca.model.url, 'go']),
      ),
      ...commands('rewind ID --yes', 'sessions fork ID', 'sessions rm ID'),
    },
  },
  store: {
    unit: 'sessions',
    size: 500,
    build: fillStore,
    cases: {
      ...everywhere('turn', () => []),
      ...commands(
        'ps',
        'sessions list',
        'sessions list --json',
        'sessions search import',
        'sessions search no-such-words',
        'usage --since all',
        'audit',
        'audit --search no-such-words',
        'audit --json',
        'audit verify',
        'doctor',
        'storage',
        'storage --older-than-days 182 --apply',
      ),
    },
  },
};
