// Jobs, automations, mail and hosted agents.
import Database from 'better-sqlite3';
import { hang } from '../../tests/support/model.ts';
import { repository } from '../../tests/worktrees/helpers.ts';
import { storeOf } from '../support/inputs.ts';
import { command } from '../support/interfaces.ts';
import { commands, LINE, lines, many, turn } from './cases.ts';

const hosting = (line: (size: number) => string) => (orca, size) =>
  command(orca, ['run', '--', 'sh', '-c', line(size)]);

export const FLEET = {
  jobs: {
    unit: 'jobs',
    size: 500,
    prepare(orca) {
      repository(orca);
      orca.model.script(...many(100, hang));
    },
    cases: {
      async 'job add, in five files'(orca, size) {
        for (let file = 0; file < 5; file++) {
          const jobs = many(size / 5, (at) => ({
            id: `j${file}-${at}`,
            prompt: lines(500),
            after: at % 10 ? [`j${file}-${at - 1}`] : [],
          }));
          orca.write({ '../jobs.json': JSON.stringify({ jobs }) });
          await command(orca, ['job', 'add', '-f', '../jobs.json']);
        }
      },
      ...commands('job list', 'job show j0-7', 'ps', 'job cancel --all'),
      'job rm': (orca, size) =>
        command(orca, ['job', 'rm', '--force', ...many(size, (at) => `j${at % 5}-${Math.floor(at / 5)}`)]),
    },
  },
  automations: {
    unit: 'automations',
    size: 200,
    async prepare(orca, size) {
      const folder = `${orca.home}/state/automations`;
      orca.configure(`base_url = "${orca.model.url}"\napi_key = "not-real"`);
      await orca.json(['automation', 'add', 'a', '--schedule', '0 0 29 2 *', '--no-worktree', 'Go']);
      await orca.json(['daemon', 'stop']);
      const file = orca.read(`${folder}/a.json`);
      for (let at = 1; at < size; at++)
        orca.write({ [`${folder}/a${at}.json`]: file.replace('"a"', `"a${at}"`) });
    },
    cases: {
      ...commands('automation list', 'ps', 'automation pause', 'automation resume', 'automation rm a1'),
      'automation run': turn(
        () => [],
        undefined,
        (orca) => command(orca, ['automation', 'run', 'a']),
      ),
    },
  },
  mail: {
    unit: 'messages',
    size: 10_000,
    async prepare(orca, size) {
      await orca.play([]);
      await orca.json(['daemon', 'stop']);
      const store = new Database(storeOf(orca));
      const insert = store.prepare("INSERT INTO mail VALUES (NULL, ?, ?, 'owner', ?, 0)");
      store.transaction(() =>
        many(size, (at) => insert.run(Date.now(), `sender${at % 1000}`, lines(1000))),
      )();
      store.close();
    },
    cases: commands('mail inbox', 'mail inbox --again', 'mail send ID hello', 'ps'),
  },
  hosted: {
    unit: 'MB',
    size: 10,
    cases: {
      lines: hosting((size) => `yes '${LINE}' | head -c ${size}MB`),
      'one line': hosting((size) => `yes | tr -d '\\n' | head -c ${size}MB`),
      'colours and moves': hosting(
        (size) => `yes "$(printf '\\033[H\\033[31mword\\033[0m')" | head -c ${size}MB`,
      ),
      ...commands('sessions show ID'),
    },
  },
  crowd: {
    unit: 'hosted agents',
    size: 3,
    cases: {
      async 'run --detach'(orca, size) {
        for (let at = 0; at < size; at++) await command(orca, ['run', '--detach', '--', 'cat']);
      },
      ...commands('ps'),
    },
  },
};
