/** Users' text on one line of Markdown, where it can open no tag, comment, link or image. */
export function inline(text: string): string {
  return text.replace(/[\\<[]/g, "\\$&").replaceAll("\n", "<br>");
}

export function fromInline(markdown: string): string {
  return markdown.replace(/\\([!-/:-@[-`{-~])|<br>/g, (_, escaped?: string) => escaped ?? "\n");
}

/** A code block whose fence is longer than any in the text, which therefore stays text. */
export function fenced(text: string, language = "text"): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, { length }) => Math.max(most, length), 2);
  const fence = "`".repeat(longest + 1);
  return `${fence}${language}\n${text}\n${fence}`;
}

export type LineKind = "prose" | "fence" | "code" | "comment";

/** What each line is. `openFence` is that of a block which is never closed. */
export function lineKinds(
  lines: readonly string[],
  { knowsComments = false } = {},
): { kinds: LineKind[]; openFence?: string } {
  const lastCommentEnd = knowsComments ? lines.findLastIndex((line) => line.includes("-->")) : -1;
  let openFence: string | undefined;
  let isInComment = false;
  const kinds = lines.map((line, index): LineKind => {
    if (isInComment || (!openFence && index <= lastCommentEnd && /^\s*<!--/.test(line))) {
      isInComment = !line.includes("-->");
      return isInComment || line.trimEnd().endsWith("-->") ? "comment" : "prose";
    }
    const [, fence = "", rest = ""] = /^\s*(`{3,}|~{3,})(.*)$/.exec(line) ?? [];
    if (openFence === undefined) {
      if (!fence || rest.includes("`")) return "prose";
      openFence = fence;
      return "fence";
    }
    if (!fence.startsWith(openFence) || rest.trim()) return "code";
    openFence = undefined;
    return "fence";
  });
  return { kinds, openFence };
}

/** The contents of its fenced blocks. */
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

export const splitLines = (text: string): string[] => text.split(/\r\n?|\n/);
export const lineEndOf = (text: string): string => /\r\n?|\n/.exec(text)?.[0] ?? "\n";

/** The first line keeps its indentation. */
export function withoutBlankEnds(lines: readonly string[]): string {
  return lines
    .slice(
      Math.max(
        0,
        lines.findIndex((line) => line.trim()),
      ),
    )
    .join("\n")
    .trimEnd();
}

export const CONFLICT_MARKER = /^(<{7}|>{7})( |$)/;

export const linkTarget = (path: string): string =>
  path.replace(/[\s%()<>#?]/g, (mark) =>
    /[()]/.test(mark) ? `%${mark.charCodeAt(0).toString(16)}` : encodeURIComponent(mark),
  );
