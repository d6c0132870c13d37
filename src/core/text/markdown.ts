/** Escapes text for one line of Markdown, so that it can open no tag, comment, link or image. */
export function inline(text: string): string {
  return text.replace(/[\\<[]/g, "\\$&").replaceAll("\n", "<br>");
}

/** Undoes `inline`. */
export function fromInline(markdown: string): string {
  return markdown.replace(/\\([!-/:-@[-`{-~])|<br>/g, (_, escaped?: string) => escaped ?? "\n");
}

/** Wraps text in a code block. Its fence is longer than any in the text, so the text cannot close it. */
export function fenced(text: string, language = "text"): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, { length }) => Math.max(most, length), 2);
  const fence = "`".repeat(longest + 1);
  return `${fence}${language}\n${text}\n${fence}`;
}

export const splitLines = (text: string): string[] => text.split(/\r\n?|\n/);
export const lineEndOf = (text: string): string => /\r\n?|\n/.exec(text)?.[0] ?? "\n";

/** Joins lines without the blank ones at both ends. Unlike `trim`, it keeps the first line's indentation. */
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

/** Escapes a path for the target of a Markdown link. */
export const linkTarget = (path: string): string =>
  path.replace(/[\s%()<>#?]/g, (mark) =>
    /[()]/.test(mark) ? `%${mark.charCodeAt(0).toString(16)}` : encodeURIComponent(mark),
  );
