/** Users' text on one line of Markdown, where it can open no tag, comment, link or image. */
export function inline(text: string): string {
  return text.replace(/[\\<[]/g, "\\$&").replaceAll("\n", "<br>");
}

export function fromInline(markdown: string): string {
  return markdown.replace(/\\([!-/:-@[-`{-~])|<br>/g, (_, escaped?: string) => escaped ?? "\n");
}
