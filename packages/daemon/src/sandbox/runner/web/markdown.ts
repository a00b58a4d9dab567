// A page as Markdown, for a model to read: nothing is escaped, and every link can be fetched as it stands.
import { unescape as percentDecoded } from 'node:querystring';
import Turndown from 'turndown';
import { visible } from '../text.ts';
import { type Document, type Element, parseHtml, selectAll } from './dom.ts';
import { removeHidden } from './hidden.ts';

/** A noncharacter, which stands for the fragment's target while the page is converted. */
const ANCHOR = '\ufdd0';
const MAX_COLUMN_SPAN = 20;

export function toMarkdown(html: string, url: URL): { text: string; anchorAt?: number } {
  const document = parseHtml(html.replaceAll(ANCHOR, ''));
  const { body, title } = document;
  if (!body) return { text: '' };
  const base = URL.parse(selectAll(document, 'base[href]')[0]?.getAttribute('href') ?? '', url.href) ?? url;
  const forward = selectAll(document, 'meta[http-equiv]')
    .filter((meta) => meta.getAttribute('http-equiv')?.toLowerCase() === 'refresh')
    .flatMap(
      (meta) => linkTo(/url\s*=\s*['"]?([^'"]+)/i.exec(meta.getAttribute('content') ?? '')?.[1], base) ?? [],
    );
  markAnchor(document, percentDecoded(url.hash.slice(1)));
  removeHidden(document, body);

  const parts = contentFirst(body).map((part) => converter(base, url).turndown(part));
  const heading = title && !parts[0]?.startsWith(`# ${title}\n`) ? `Title: ${title}` : '';
  const text = visible(
    [heading, forward[0] && `It forwards to ${forward[0]}`, ...parts].filter(Boolean).join('\n\n'),
  ).replace(/(?<! ) +$/gm, '');
  const anchorAt = text.indexOf(ANCHOR);
  return anchorAt === -1 ? { text } : { text: text.replace(new RegExp(`${ANCHOR}(\n\n)?`), ''), anchorAt };
}

function markAnchor(document: Document, name: string): void {
  const isTarget = (element: Element) => ['id', 'name'].some((key) => element.getAttribute(key) === name);
  const target = name ? selectAll(document, '[id], a[name]').find(isTarget) : undefined;
  target?.insertBefore(document.createTextNode(ANCHOR), target.firstChild);
}

/** Menus can fill several pages. They are kept, since they lead to the rest of a site, but after what was asked for. */
function contentFirst(body: Element): Element[] {
  const [main] = selectAll(body, 'main, [role="main"]');
  const menus = selectAll(body, 'nav').filter((nav) => !nav.parentNode.closest('nav'));
  for (const part of [main ?? [], menus].flat()) part.remove();
  return [main ?? [], body, menus.filter((nav) => nav !== main)].flat();
}

function linkTo(reference: string | null | undefined, base: URL): string | undefined {
  const url = reference ? URL.parse(reference, base.href) : null;
  if (!url || !/^(https?|mailto):$/.test(url.protocol)) return undefined;
  return url.href.replaceAll('(', '%28').replaceAll(')', '%29');
}

const oneLine = (text: string): string => text.replace(/\s+/g, ' ').trim();

const isCell = ({ nodeName }: Element): boolean => nodeName === 'TD' || nodeName === 'TH';

const spanOf = (cell: Element): number =>
  Math.min(Math.max(1, Math.trunc(Number(cell.getAttribute('colspan'))) || 1), MAX_COLUMN_SPAN);

function converter(base: URL, page: URL): Turndown {
  const turndown = new Turndown({ headingStyle: 'atx', bulletListMarker: '-', hr: '---', br: '' });
  turndown.escape = (text) => text;
  const rule = (filter: string[], replacement: (content: string, element: Element) => string) =>
    turndown.addRule(filter.join(), {
      filter: (node: Element) => filter.includes(node.nodeName),
      replacement,
    });

  rule(['A'], (content, link) => {
    const url = linkTo(link.getAttribute('href'), base);
    const text = oneLine(content);
    // A link within the page leads nowhere new, and beside a heading it is only a sign.
    if (url?.startsWith(`${page.href.split('#')[0]}#`)) return /^[#¶§]$/.test(text) ? '' : content;
    return url && text && !link.closest('code') ? `[${text}](${url})` : content;
  });
  rule(['IMG'], (_, image) => {
    const [url, text] = [linkTo(image.getAttribute('src'), base), image.getAttribute('alt')];
    // An empty `alt` marks a decoration.
    return url && text !== '' ? `![${oneLine(text ?? '')}](${url})` : oneLine(text ?? '');
  });
  rule(['PRE'], (_, block) => codeBlock(block));
  rule(['DEL', 'S'], (content) => `~~${content}~~`);
  rule(['SUP'], (content, element) => (selectAll(element, 'a').length > 0 ? content : `^${content}`));

  // Turndown would count the items before each one.
  const places = new Map<Element, number>();
  rule(['LI'], (content, item) => {
    const list = item.parentNode;
    if (list.nodeName === 'OL' && !places.has(item))
      for (const [at, child] of Array.from(list.children).entries()) places.set(child, at);
    const place = places.get(item);
    const marker = place === undefined ? '-   ' : `${Number(list.getAttribute('start') || 1) + place}.  `;
    const text = content.replace(/^\n+|(?<!\n)\n+$/g, '') + (content.endsWith('\n') ? '\n' : '');
    return marker + text.replaceAll('\n', `\n${' '.repeat(marker.length)}`) + (item.nextSibling ? '\n' : '');
  });

  /** Tables that lay a page out, or hold code, read better as plain blocks. */
  const grids = new Map<Element | null, { hasHead: boolean } | undefined>();
  const gridOf = (element: Element) => {
    const table = element.closest('table');
    if (table && !grids.has(table))
      grids.set(table, selectAll(table, 'table, pre, h1, h2').length === 0 ? { hasHead: false } : undefined);
    return grids.get(table);
  };
  rule(['TH', 'TD'], (content, cell) =>
    gridOf(cell)
      ? ` ${oneLine(content).replaceAll('|', '\\|')} |${' |'.repeat(spanOf(cell) - 1)}`
      : `\n\n${content}\n\n`,
  );
  rule(['TR'], (content, row) => {
    const grid = gridOf(row);
    if (!grid) return content;
    if (grid.hasHead) return `\n|${content}`;
    grid.hasHead = true;
    const columns = Array.from(row.children)
      .filter(isCell)
      .reduce((sum, cell) => sum + spanOf(cell), 0);
    return `\n\n|${content}\n|${' --- |'.repeat(columns)}`;
  });
  rule(['THEAD', 'TBODY', 'TFOOT'], (content) => content);
  return turndown;
}

function codeBlock(block: Element): string {
  const classes = [...selectAll(block, 'code'), block, block.parentNode].map((it) =>
    it.getAttribute('class'),
  );
  const language =
    /\b(?:language|lang|highlight-source|highlight)-([\w+#]+)/.exec(classes.join(' '))?.[1] ?? '';
  const code = linesOf(block)
    .replace(/\0+/g, (_, at, all) => (all[at - 1] === '\n' ? '' : '\n'))
    .replace(/^\n/, '')
    .trimEnd();
  const longestRun = (code.match(/`{3,}/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 2);
  const fence = '`'.repeat(longestRun + 1);
  return `\n\n${fence}${language}\n${code}\n${fence}\n\n`;
}

/** Highlighters end a line with an element, where the text has no line feed. A NUL marks each such place. */
function linesOf(node: Element): string {
  if (node.nodeName === '#text') return node.textContent;
  if (node.nodeName === 'BR') return '\n';
  const text = node.nodeName === 'BUTTON' ? '' : Array.from(node.childNodes, linesOf).join('');
  return node.nodeName === 'DIV' || node.nodeName === 'CODE' ? `\0${text}\0` : text;
}
