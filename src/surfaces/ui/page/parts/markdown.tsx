// Renders stored Markdown safely. Elements are built from the lexer's tokens and never from HTML, so tags
// stay plain text and no image is fetched.
import { decodeHTMLStrict } from "entities/decode";
import { Lexer, type MarkedToken, type Token, type Tokens } from "marked";
import { type ComponentChildren, createContext, type JSX } from "preact";
import { useContext, useMemo } from "preact/hooks";
import { fromInline } from "../../../../core/text/markdown.ts";
import { printable } from "../../../../core/text/text.ts";
import { DOCUMENT_ID, SECTION_MARK } from "../../../../guides/library/reading/link-form.ts";
import type { TitledDocument } from "../../../../knowledge/library/outlines.ts";
import { hrefOf } from "../data/links.ts";
import { Output } from "./text.tsx";

/** The library's documents that a text may name by their ids. Each mention of one becomes a link. */
export const NamedDocuments = createContext<readonly TitledDocument[]>([]);

const TABLE_HEAD_LINES = 2;
const AT_DOCUMENT_IDS = new RegExp(`(${DOCUMENT_ID.source})`);

/** With `passageAt`, the block or table row at this offset of the text gets the class `passage`. */
export function Markdown({ text, passageAt }: { text: string; passageAt?: number }): JSX.Element {
  const content = useMemo(() => {
    try {
      const blocks = Lexer.lex(printable(text));
      return passageAt === undefined ? nodesOf(blocks) : nodesWithPassage(blocks, passageAt);
    } catch {
      // Very deep nesting overflows the stack. Such a document is shown as plain text.
      return <Output text={text} />;
    }
  }, [text, passageAt]);
  return <div class="prose">{content}</div>;
}

function nodesWithPassage(blocks: readonly Token[], offset: number): ComponentChildren[] {
  let end = 0;
  return (blocks as MarkedToken[]).map((block, index) => {
    const start = end;
    end += block.raw.length;
    if (offset < start || offset >= end) return nodeOf(block);
    const line = block.raw.slice(0, offset - start).split("\n").length - 1;
    if (block.type === "table" && line >= TABLE_HEAD_LINES) return tableOf(block, line - TABLE_HEAD_LINES);
    return (
      <div key={index} class="passage">
        {nodeOf(block)}
      </div>
    );
  });
}

function nodesOf(tokens: readonly Token[]): ComponentChildren[] {
  return tokens.map((token) => nodeOf(token as MarkedToken));
}

function nodeOf(token: MarkedToken): ComponentChildren {
  const inner = "tokens" in token && token.tokens ? nodesOf(token.tokens) : undefined;
  switch (token.type) {
    case "space":
    case "def":
      return null;
    case "heading":
      return <h3>{inner}</h3>;
    case "paragraph":
      return <p>{inner}</p>;
    case "blockquote":
      return <blockquote>{inner}</blockquote>;
    case "strong":
      return <strong>{inner}</strong>;
    case "em":
      return <em>{inner}</em>;
    case "del":
      return <del>{inner}</del>;
    case "code":
      return <Output text={token.text} />;
    case "codespan":
      return <code>{token.text}</code>;
    case "br":
      return <br />;
    case "hr":
      return <hr />;
    case "list":
      return listOf(token);
    case "table":
      return tableOf(token);
    case "link":
      return <Link token={token}>{inner}</Link>;
    case "text":
      return inner ?? withMentions(printable(decodeHTMLStrict(token.text)));
    case "escape":
      return token.text;
    default:
      return token.raw;
  }
}

function listOf({ ordered, start, items }: Tokens.List): JSX.Element {
  const entries = items.map((item, index) => <li key={index}>{nodesOf(item.tokens)}</li>);
  return ordered ? (
    <ol dir="auto" start={Number(start)}>
      {entries}
    </ol>
  ) : (
    <ul dir="auto">{entries}</ul>
  );
}

function tableOf({ header, rows }: Tokens.Table, passageRow?: number): JSX.Element {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a wide table scrolls, by keyboard too
    <table tabIndex={0}>
      <thead>
        <tr>
          {header.map((cell, index) => (
            <th key={index}>{nodesOf(cell.tokens)}</th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map((cells, row) => (
          <tr key={row} class={row === passageRow ? "passage" : undefined}>
            {cells.map((cell, index) => (
              <td key={index}>{nodesOf(cell.tokens)}</td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

function withMentions(text: string): ComponentChildren {
  return text
    .split(AT_DOCUMENT_IDS)
    .map((part, index) => (index % 2 ? <Mention key={index} id={part} /> : part));
}

function Mention({ id }: { id: string }): ComponentChildren {
  const named = useContext(NamedDocuments).find((one) => one.id === id);
  return named ? <a href={hrefOf.document(id, named.namespace)}>{named.title}</a> : id;
}

/**
 * Only http and https addresses, and the ids of `NamedDocuments`, become links. A relative link shows its text
 * alone, since the page does not serve the library's files. Any other, such as `javascript:`, is shown as its
 * source.
 */
function Link({
  token: { href, raw, text },
  children,
}: {
  token: Tokens.Link;
  children: ComponentChildren;
}): ComponentChildren {
  const named = useContext(NamedDocuments).find(({ id }) => id === href);
  // A link cannot hold another.
  const words = <NamedDocuments.Provider value={[]}>{children}</NamedDocuments.Provider>;
  if (named) {
    const [label, start] = [fromInline(text), named.title + SECTION_MARK];
    const section = label.startsWith(start) ? label.slice(start.length) : undefined;
    return <a href={hrefOf.document(named.id, named.namespace, section)}>{words}</a>;
  }
  if (/^https?:\/\//i.test(href))
    return (
      <a href={href} title={href} target="_blank" rel="noreferrer">
        {words}
      </a>
    );
  return /^[\p{L}\p{N}%./_#-]*$/u.test(href) ? children : raw;
}
