// Which lines of a Markdown file are code or comments, in which a `#` or a `-` is no heading or list item.
import { Lexer, type MarkedToken, Tokenizer, type Tokens } from "marked";

export type LineKind = "prose" | "fence" | "code" | "comment";

/**
 * Knows fenced code and comments, and takes all other lines as paragraphs. waysign's files are edited line by line and by
 * hand, so a fence counts at any depth of a list, and marked's slow rules for nested blocks are not needed.
 */
class FlatTokenizer extends Tokenizer {
  /** A comment that is never closed is text, so that a stray `<!--` does not hide the rest of the file. */
  readonly #charsAfterLastComment: number;

  constructor(charsAfterLastComment: number) {
    super();
    this.#charsAfterLastComment = charsAfterLastComment;
  }

  override html(source: string): Tokens.HTML | undefined {
    return source.startsWith("<!--") && source.length > this.#charsAfterLastComment
      ? super.html(source)
      : undefined;
  }

  // These two get one line at a time, since their patterns run out of stack on a million.
  override paragraph = (source: string): Tokens.Paragraph | undefined => super.paragraph(firstLineOf(source));
  override space = (source: string): Tokens.Space | undefined => super.space(firstLineOf(source));

  override blockquote = (): undefined => undefined;
  override list = (): undefined => undefined;
  override def = (): undefined => undefined;
  override table = (): undefined => undefined;
  override lheading = (): undefined => undefined;
}

/** What each line is. `openFence` is the fence of a block that is never closed. */
export function lineKinds(
  lines: readonly string[],
  { knowsComments = false } = {},
): { kinds: LineKind[]; openFence?: string } {
  const flat = lines.map((line) => line.trim());
  const source = flat.join("\n");
  const tokenizer = new FlatTokenizer(source.length - (knowsComments ? source.lastIndexOf("-->") : -1));
  const kinds = lines.map((): LineKind => "prose");
  let openFence: string | undefined;
  let first = 0;
  for (const token of new Lexer({ tokenizer, gfm: false }).blockTokens(source, []) as MarkedToken[]) {
    const last = first + lineEndsIn(token.raw.trimEnd());
    if (token.type === "html") kinds.fill("comment", first, flat[last]?.endsWith("-->") ? last + 1 : last);
    if (token.type === "code") {
      const fence = /^(`+|~+)/.exec(token.raw)?.[0] ?? "";
      const isClosed = last > first && /^[`~]+$/.test(flat[last] ?? "") && flat[last]?.startsWith(fence);
      kinds.fill("code", first, isClosed ? last : undefined)[first] = "fence";
      if (isClosed) kinds[last] = "fence";
      else openFence = fence;
    }
    first += lineEndsIn(token.raw);
  }
  return { kinds, openFence };
}

const firstLineOf = (text: string): string => text.slice(0, text.indexOf("\n") + 1 || undefined);

const lineEndsIn = (text: string): number => text.split("\n").length - 1;

/** The contents of its fenced blocks, with their indentation. */
export function codeBlocks(text: string): string[] {
  const lines = text.split("\n");
  const { kinds } = lineKinds(lines);
  const blocks: string[][] = [];
  for (const [index, line] of lines.entries()) {
    if (kinds[index] !== "code") continue;
    if (kinds[index - 1] === "fence") blocks.push([]);
    blocks.at(-1)?.push(line);
  }
  return blocks.map((block) => block.join("\n"));
}
