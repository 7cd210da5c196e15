// Turns a syntax tree into facts. Both parsers go through here.
// The native parser cuts its strings from its own copy of the doc, which any one of them in a fact would keep in memory.
import type { Code, Definition, Image, Link as LinkNode, Nodes, Parent, Root } from 'mdast';
import type { MdxJsxFlowElement, MdxJsxTextElement } from 'satteri';
import { detached, locator, type Point } from '../base/text.ts';
import { destinationOf } from './destination.ts';
import type { Doc, Link, Place, Span } from './doc.ts';
import { type Attribute, headingText, scanHtml, type Tag } from './html.ts';
import { asStoryLink, tagLinksIn } from './tag-links.ts';

const URL_ATTRIBUTES = new Set(['href', 'src', 'srcset', 'poster', 'to']);
const COMMENT =
  /^(?:<!--|\{\s*\/\*)\s*(?:(nx-stale-ignore-next-line)\b|from:[ \t]*(\S[^\r\n]*?#L\d\S*?)[ \t]*(?:-->|\*\/))/d;

/** An attribute that we read, a heading or one of our comments. Other HTML needs no tokenizer, which is slow to load. */
const MAY_HOLD_FACTS = /(?:href|src|srcset|poster|to|id|name)\s*=|<h[1-6]|nx-stale-ignore|from:/i;

/** A scheme has two letters or more, so that `C:\notes.md` is not taken for one. */
const isExternal = (url: string): boolean => /^(?:[a-z][a-z0-9+.-]+:|\/\/)/i.test(url);

const spanOf = ({ position }: Nodes): Span => ({ start: position?.start.offset ?? 0, end: position?.end.offset ?? 0 });

/** In the doc's order, and without recursion, since nesting can be deep. */
function walk(root: Nodes, visit: (node: Nodes) => void): void {
  const ahead: Nodes[] = [root];
  for (let node = ahead.pop(); node; node = ahead.pop()) {
    visit(node);
    const { children = NO_NODES } = node as Partial<Parent>;
    for (let index = children.length - 1; index >= 0; index -= 1) ahead.push(children[index] as Nodes);
  }
}

const NO_NODES: Parent['children'] = [];

function textOf(node: Nodes): string {
  let text = '';
  walk(node, (inner) => {
    if (inner.type === 'text' || inner.type === 'inlineCode') text += inner.value;
  });
  return detached(text.normalize('NFC'));
}

export function extractFacts(root: Root, text: string): Doc {
  const collector = new Collector(text);
  walk(root, (node) => collector.visit(node));
  return collector.finish();
}

class Collector {
  readonly #doc: Doc = {
    links: [],
    externalLinks: [],
    headings: [],
    ids: [],
    quotes: [],
    inlineCode: [],
    fences: [],
    codeBlocks: [],
    ignoredLines: [],
  };
  readonly #text: string;
  readonly #definitions = new Map<string, Definition>();
  readonly #usedLabels = new Set<string>();
  #locate: ((offset: number) => Point) | undefined;
  /** The last node that has a position. */
  #lastPlaced: Nodes | undefined;
  /** Where the search for an address that has no position goes on. */
  #reached = 0;
  /** The latest quote marker, which the next code block may belong to. */
  #marker: { comment: Span; ref: Span } | undefined;

  constructor(text: string) {
    this.#text = text;
  }

  visit(node: Nodes): void {
    if (node.position) this.#lastPlaced = node;
    switch (node.type) {
      case 'link':
      case 'image':
        return this.#markdownLink(node);
      case 'definition':
        // The first definition of a label wins.
        if (!this.#definitions.has(node.identifier)) this.#definitions.set(node.identifier, node);
        return;
      case 'linkReference':
      case 'imageReference':
        return void this.#usedLabels.add(node.identifier);
      case 'heading':
        return void this.#doc.headings.push({
          text: textOf(node),
          depth: node.depth,
          line: node.position?.start.line ?? 1,
        });
      case 'inlineCode':
        return this.#inlineCode(node.value, node);
      case 'code':
        return this.#codeBlock(node);
      case 'html':
        return this.#html(spanOf(node));
      case 'mdxFlowExpression':
      case 'mdxTextExpression':
        return this.#comment(spanOf(node));
      case 'mdxJsxFlowElement':
      case 'mdxJsxTextElement':
        return this.#jsx(node);
      case 'yaml':
        this.#doc.frontMatter = detached(node.value);
        return;
      default:
    }
  }

  finish(): Doc {
    for (const [label, definition] of this.#definitions)
      if (this.#usedLabels.has(label)) this.#markdownLink(definition);
    const tags = tagLinksIn(this.#text, this.#doc, (offset) => (this.#locate ??= locator(this.#text))(offset));
    this.#doc.links = [...this.#doc.links.map((link) => asStoryLink(link, this.#text)), ...tags];
    for (const links of [this.#doc.links, this.#doc.externalLinks]) links.sort((a, b) => a.start - b.start);
    return this.#doc;
  }

  #placeOf(offset: number): Place {
    const { line, column } = (this.#locate ??= locator(this.#text))(offset);
    return { line, column };
  }

  #markdownLink(node: LinkNode | Image | Definition): void {
    if (!node.position) return this.#unplacedLink(node);
    const { start, end } = spanOf(node);
    if (node.type === 'link' && this.#text[start] !== '[') {
      // An address that stands bare, or in angle brackets, is its own destination.
      const brackets = Number(this.#text[start] === '<');
      const span = { start: start + brackets, end: end - brackets };
      if (!node.url.endsWith(this.#text.slice(span.start, span.end))) return;
      return this.#addLink({ url: node.url, kind: 'link', ...this.#placeOf(start), ...span });
    }
    const label = node.type === 'link' ? node.children.at(-1) : undefined;
    const within = { start: Math.max(start, label ? spanOf(label).end - 1 : 0), end };
    const span = destinationOf(this.#text, within, node.type === 'definition' ? ']:' : '](', node.url);
    this.#addLink({ url: node.url, kind: node.type, ...this.#placeOf(start), ...span });
  }

  /** remark finds some bare addresses after parsing, and gives them no position. Any other such node is a plugin's. */
  #unplacedLink(node: LinkNode | Image | Definition): void {
    const written = textOf(node);
    if (node.type !== 'link' || !written || !isExternal(node.url) || !node.url.endsWith(written)) return;
    const last = this.#lastPlaced;
    if (last) this.#reached = 'children' in last ? spanOf(last).start : spanOf(last).end;
    this.#lastPlaced = undefined;
    const start = this.#text.indexOf(written, this.#reached);
    if (start < 0) return;
    this.#reached = start + written.length;
    this.#addLink({ url: node.url, kind: 'link', ...this.#placeOf(start), start, end: this.#reached });
  }

  #addLink(link: Link): void {
    link.url = detached(link.url);
    this.#doc[isExternal(link.url) ? 'externalLinks' : 'links'].push(link);
  }

  #inlineCode(value: string, node: Nodes): void {
    const span = spanOf(node);
    const start = this.#text.indexOf(value, span.start);
    if (start < 0 || start >= span.end) return;
    const { line, column } = this.#placeOf(start);
    const end = start + value.length;
    this.#doc.inlineCode.push({ value: this.#text.slice(start, end), line, column, start, end });
  }

  #codeBlock(node: Code): void {
    const block = spanOf(node);
    this.#doc.codeBlocks.push([node.position?.start.line ?? 1, node.position?.end.line ?? 1]);
    if (
      /^\s*(?:```|~~~)/.test(this.#text.slice(block.start, block.start + 6)) &&
      !/^(?: {4}|\t)/.test(this.#text.slice(block.start, block.start + 4))
    ) {
      const start = this.#text.indexOf('\n', block.start) + 1;
      const written = this.#text.slice(start, start + node.value.length);
      const text = (written === node.value ? written : detached(node.value)).replace(/\r\n?/g, '\n');
      this.#doc.fences.push({
        language: node.lang ?? '',
        info: detached(node.meta ?? ''),
        text,
        line: node.position?.start.line ?? 1,
        start: block.start,
        end: block.end,
      });
    }
    const marker = this.#marker;
    this.#marker = undefined;
    if (!marker || !/^[\s>]*(?:```|~~~)$/.test(this.#text.slice(marker.comment.end, block.start + 3))) return;
    const ref = this.#text.slice(marker.ref.start, marker.ref.end);
    this.#doc.quotes.push({ ref, body: node.value, block, ...this.#placeOf(marker.comment.start), ...marker.ref });
  }

  #html({ start, end }: Span): void {
    const html = this.#text.slice(start, end);
    for (const item of MAY_HOLD_FACTS.test(html) ? scanHtml(html, start) : []) {
      if (item.type === 'comment') {
        this.#comment(item);
        continue;
      }
      this.#tag({ ...item, name: item.name.replace(/^[A-Z\d]+$/, (name) => name.toLowerCase()) });
      if (/^h[1-6]$/i.test(item.name)) this.#htmlHeading(item, headingText(this.#text, item));
    }
  }

  #jsx(node: MdxJsxFlowElement | MdxJsxTextElement): void {
    const span = spanOf(node);
    const attributes: Attribute[] = [];
    const source = this.#text.slice(span.start, span.end);
    for (const attribute of node.attributes) {
      if (attribute.type !== 'mdxJsxAttribute' || typeof attribute.value !== 'string') continue;
      const { name, value } = attribute;
      const written = new RegExp(`\\s${name.replace(/\W/g, '.')}\\s*=\\s*(["'])(.*?)\\1`, 'ds').exec(source);
      const [from, to] = written?.indices?.[2] ?? [0, 0];
      attributes.push({ name: name.toLowerCase(), value, start: span.start + from, end: span.start + to });
    }
    const tag: Tag = { type: 'tag', name: node.name ?? '', attributes, ...span };
    this.#tag(tag);
    if (/^h[1-6]$/.test(tag.name)) this.#htmlHeading(tag, textOf(node));
  }

  #htmlHeading({ name, start }: Tag, text: string | undefined): void {
    if (text === undefined) return;
    this.#doc.headings.push({ text, depth: Number(name[1]), line: this.#placeOf(start).line, html: true });
  }

  #tag({ name: element, attributes, start }: Tag): void {
    for (const attribute of attributes) {
      const { name, value } = attribute;
      if ((name === 'id' || name === 'name') && value) this.#doc.ids.push(value);
      if (!URL_ATTRIBUTES.has(name) || (name === 'to' && !element.endsWith('Link'))) continue;
      for (const destination of name === 'srcset' ? candidatesOf(attribute) : [attribute]) {
        this.#addLink({
          url: destination.value.trim(),
          kind: 'html',
          element,
          ...this.#placeOf(start),
          start: destination.start,
          end: destination.end,
        });
      }
    }
  }

  #comment(comment: Span): void {
    const match = COMMENT.exec(this.#text.slice(comment.start, Math.min(comment.end, comment.start + 2000)));
    const [from, to] = match?.indices?.[2] ?? [];
    if (from !== undefined && to !== undefined) {
      this.#marker = { comment, ref: { start: comment.start + from, end: comment.start + to } };
    } else if (match) {
      // Formatters put a blank line after a comment, so the next line is the next one with text.
      const toNextText = /[^\r\n]*[\s>]*/y;
      toNextText.lastIndex = comment.end;
      toNextText.test(this.#text);
      this.#doc.ignoredLines.push(this.#placeOf(toNextText.lastIndex).line);
    }
  }
}

/** The URLs of a `srcset`, such as "a.png 1x, b.png 2x". */
function candidatesOf({ name, value, start }: Attribute): Attribute[] {
  return [...value.matchAll(/(?<url>[^\s,](?:\S*[^\s,])?)(?:\s[^,]*)?/g)].map(({ groups, index }) => {
    const url = groups?.url ?? '';
    return { name, value: url, start: start + index, end: start + index + url.length };
  });
}
