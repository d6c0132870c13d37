// Renders stored Markdown safely. Elements are built from the lexer's tokens and never from HTML, so tags
// stay plain text and no image is fetched.
import { decodeHTMLStrict } from "entities/decode";
import { Lexer, type MarkedToken, type Token, type Tokens } from "marked";
import type { ComponentChildren, JSX } from "preact";
import { useMemo } from "preact/hooks";
import { printable } from "../../../../core/text/text.ts";
import { Output } from "./text.tsx";

export function Markdown({ text }: { text: string }): JSX.Element {
  const content = useMemo(() => {
    try {
      return nodesOf(Lexer.lex(printable(text)));
    } catch {
      // Very deep nesting overflows the stack. Such a document is shown as plain text.
      return <Output text={text} />;
    }
  }, [text]);
  return <div class="prose">{content}</div>;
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
      return linkOf(token, inner);
    case "text":
      return inner ?? printable(decodeHTMLStrict(token.text));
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

function tableOf({ header, rows }: Tokens.Table): JSX.Element {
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
          <tr key={row}>
            {cells.map((cell, index) => (
              <td key={index}>{nodesOf(cell.tokens)}</td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

/**
 * Only http and https addresses become links. A relative link shows its text alone, since the page does not
 * serve the library's files. Any other, such as `javascript:`, is shown as its source.
 */
function linkOf({ href, raw }: Tokens.Link, words: ComponentChildren): ComponentChildren {
  if (/^https?:\/\//i.test(href))
    return (
      <a href={href} title={href} target="_blank" rel="noreferrer">
        {words}
      </a>
    );
  return /^[\p{L}\p{N}%./_#-]*$/u.test(href) ? words : raw;
}
