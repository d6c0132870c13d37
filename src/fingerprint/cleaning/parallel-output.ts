import { ERROR_MARK } from "../collection/error-words.ts";

/** A line of output, with the service or package that a runner says it came from. */
export interface Spoken {
  speaker?: string;
  text: string;
}

/** A runner's own word that a program has failed, behind its label or naming it. */
const FAILED_BEHIND_LABEL = /^(?:Failed$|ERROR: command finished with error|.* exited with code [1-9]\d*$)/;
const FAILED_BY_NAME = /^(\S+) exited with code (?!0$|130$|137$|143$)\d+$/;

/** Programs that ran side by side have their lines interleaved. Each one's are put together again. */
export function bySpeaker(lines: Spoken[]): string[] {
  const bystanders = bystandersOf(lines);
  const paragraphs: string[][] = [];
  const ofSpeaker = new Map<string | undefined, string[]>();
  for (const { speaker, text } of lines) {
    if (bystanders.has(speaker)) continue;
    const known = ofSpeaker.get(speaker);
    if (known) {
      known.push(text);
      continue;
    }
    const paragraph = [text];
    paragraphs.push(paragraph);
    if (speaker !== undefined) ofSpeaker.set(speaker, paragraph);
  }
  return paragraphs.flat();
}

/** Those who have no part in the failure: the runner blames another, or else only another speaks of an error. */
function bystandersOf(lines: Spoken[]): Set<string | undefined> {
  const speakers = new Set(lines.map(({ speaker }) => speaker).filter((speaker) => speaker !== undefined));
  if (speakers.size < 2) return new Set();
  const known = (names: (string | undefined)[]) => names.filter((name) => name && speakers.has(name));
  const blamed = known(lines.map(blamedBy));
  const culprits = new Set(blamed.length > 0 ? blamed : known(lines.map(complainer)));
  return new Set(culprits.size > 0 ? [...speakers].filter((speaker) => !culprits.has(speaker)) : []);
}

function blamedBy({ speaker, text }: Spoken): string | undefined {
  if (speaker === undefined) return FAILED_BY_NAME.exec(text)?.[1];
  return FAILED_BEHIND_LABEL.test(text) ? speaker : undefined;
}

function complainer({ speaker, text }: Spoken): string | undefined {
  return text.search(ERROR_MARK) >= 0 ? speaker : undefined;
}
