// What the value of `--issue` names.
import { OrcaError } from '@orca/protocol/errors';

export interface GitHubRepository {
  /** Unset in OWNER/REPO#NUMBER. */
  host?: string;
  /** OWNER/REPO. */
  name: string;
}

export type Reference =
  | { tracker: 'github'; repository?: GitHubRepository; number: string }
  | { tracker: 'linear'; workspace?: string; key: string };

const NAME = String.raw`\w[\w.-]{0,99}/(?!\.\.?(?:[/#]|$))[\w.-]{1,100}`;
const NUMBER = String.raw`[1-9]\d{0,9}`;
const KEY = `[a-z][a-z0-9]{0,9}-${NUMBER}`;

const match = (pattern: string, text: string): string[] =>
  new RegExp(`^${pattern}$`, 'i').exec(text)?.slice(1) ?? [];

export function parseReference(given: string): Reference {
  const text = given.trim();
  const [name, number] = match(`(?:(${NAME})#|#)?(${NUMBER})`, text);
  if (number) return { tracker: 'github', repository: name ? { name } : undefined, number };
  if (match(`(${KEY})`, text)[0]) return { tracker: 'linear', key: text.toUpperCase() };

  const { hostname = '', pathname = '' } = URL.parse(/^https?:/i.test(text) ? text : `https://${text}`) ?? {};
  const host = hostname.replace(/^www\./, '');
  const [workspace, key] = match(`/([\\w%-]{1,100})/issue/(${KEY})(?:/.*)?`, pathname);
  if (key && host === 'linear.app') return { tracker: 'linear', workspace, key: key.toUpperCase() };
  const [path, item] = match(`/(${NAME})/(?:issues|pull)/(${NUMBER})(?:/.*)?`, pathname);
  if (path && item) return { tracker: 'github', repository: { host, name: path }, number: item };
  throw new OrcaError(
    `${JSON.stringify(text.slice(0, 100))} names no issue. Give a number, OWNER/REPO#NUMBER, a Linear key such as ENG-12, or an issue's URL.`,
  );
}

/** The repositories in the output of `git remote -v`. A fork's issues are filed upstream, so that comes first. */
export function remoteRepositories(listing: string): Required<GitHubRepository>[] {
  const rank = (remote = '') => ['origin', 'upstream'].indexOf(remote);
  return [...listing.matchAll(/^(\S+)\t(\S+) \(fetch\)/gm)]
    .sort((a, b) => rank(b[1]) - rank(a[1]))
    .flatMap(([, , address = '']) => {
      const url = URL.parse(address.includes('://') ? address : `ssh://${address.replace(/:\/?/, '/')}`);
      const [name] = match(`/(${NAME})`, url?.pathname.replace(/(\.git)?\/?$/, '') ?? '');
      return url && name ? { host: url.hostname.toLowerCase().replace(/^(www|ssh)\./, ''), name } : [];
    });
}
