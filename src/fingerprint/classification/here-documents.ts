const OPENING = /<<-? ?["']?(\w+)/g;
const LONE_WORD = /^[ \t]*(\w+)$/;

export interface HereDocument {
  delimiter: string;
  text: string;
}

/** A command without the text of its here-documents, and those texts in order. One that never ends is none. */
export function splitHereDocuments(command: string): { script: string; documents: HereDocument[] } {
  if (!command.includes("<<")) return { script: command, documents: [] };
  const lines = command.split("\n");
  const loneWords = lines.map((line) => LONE_WORD.exec(line)?.[1]);
  // Knowing this beforehand spares a search to the end for each `<<` that only shifts a number.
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
  return text.includes("<<") ? Array.from(text.matchAll(OPENING), ([, word = ""]) => word) : [];
}
