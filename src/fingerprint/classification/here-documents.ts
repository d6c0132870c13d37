/** `<<EOF`, `<<-EOF` or `<< 'EOF'`. Its group is the delimiter. */
const REDIRECTION = /<<-? ?["']?(\w+)/g;
const LONE_WORD = /^[ \t]*(\w+)$/;

export interface HereDocument {
  delimiter: string;
  text: string;
}

/**
 * Separates a command line from the texts of its here-documents, which are returned in order. A `<<` whose
 * delimiter never follows opens no here-document.
 */
export function splitHereDocuments(command: string): { script: string; documents: HereDocument[] } {
  if (!command.includes("<<")) return { script: command, documents: [] };
  const lines = command.split("\n");
  const loneWords = lines.map((line) => LONE_WORD.exec(line)?.[1]);
  // With this index, a `<<` that is a bit shift needs no search to the end, which would be quadratic.
  const lastLineOf = new Map(loneWords.map((word, index) => [word, index]));

  const script: string[] = [];
  const documents: HereDocument[] = [];
  for (let index = 0; index < lines.length; index++) {
    const line = lines[index] ?? "";
    script.push(line);
    const delimiter = delimitersIn(line).find((word) => (lastLineOf.get(word) ?? 0) > index);
    if (delimiter === undefined) continue;
    const end = loneWords.indexOf(delimiter, index + 1);
    documents.push({ delimiter, text: [...lines.slice(index + 1, end), ""].join("\n") });
    index = end;
  }
  return { script: script.join("\n"), documents };
}

export function delimitersIn(text: string): string[] {
  return text.includes("<<") ? Array.from(text.matchAll(REDIRECTION), ([, word = ""]) => word) : [];
}
