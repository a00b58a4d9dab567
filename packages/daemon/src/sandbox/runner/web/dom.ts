// The little of the DOM that is used. Its full types would bring a browser's globals into all of Orca.

export interface Element {
  nodeName: string;
  textContent: string;
  parentNode: Element;
  firstChild: Element | null;
  nextSibling: Element | null;
  childNodes: ArrayLike<Element>;
  children: ArrayLike<Element>;
  getAttribute(name: string): string | null;
  querySelectorAll(selector: string): ArrayLike<Element>;
  closest(selector: string): Element | null;
  insertBefore(node: Element, next: Element | null): void;
  remove(): void;
}

export interface Document extends Element {
  createTextNode(text: string): Element;
  title: string;
  body: Element | null;
}

export const parseHtml = (html: string): Document => require('@mixmark-io/domino').createDocument(html, true);

export const selectAll = (root: Element, selector: string): Element[] =>
  Array.from(root.querySelectorAll(selector));
