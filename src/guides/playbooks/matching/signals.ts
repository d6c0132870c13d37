// Tests a text for a card's signals: its codes, alerts and phrases. They are matched as literal text, not as
// regexes, so that no playbook can make matching slow.
import type { PlaybookCard } from "../playbooks.ts";

export interface CardSignal {
  /** The signal as it is named in a match's reason, such as "the code Xid 79". */
  what: string;
  weight: number;
}

/** A code or an alert identifies one problem, so it weighs more than a phrase, which may fit several. */
const WEIGHTS = { fingerprint: 4, code: 3, alert: 3, phrase: 2 };

/** The characters for which word boundaries are checked. Scripts written without spaces have none. */
const IN_WORD = /[\p{sc=Latin}\p{sc=Cyrillic}\p{sc=Greek}\p{N}_]/u;
/** These two recognise a number that is part of an address, a time or a version, as 79 is in 0000:79:00. */
const JOINED_BEFORE = /\d[:.-]$|\d[a-f]:$/;
const JOINED_AFTER = /^[:.-]\d/;
/**
 * Matches ": 13, pid", where the line has given its value and later numbers are only details. It does not
 * match a list of values, such as ": 13, 79" or ": 13, and 79".
 */
const VALUE_AND_DETAILS = /: \d+, (?!and |or )\p{L}/u;
const LOOK_BEHIND_CHARS = 3;

const normalise = (text: string): string => text.toLowerCase().replace(/\s+/g, " ");

/** A text that is prepared once, in order to be tested against many cards. */
export class Symptom {
  readonly #lines: string[];
  /** The whole text on one line, so that a phrase is found even if it was wrapped. */
  readonly #flowing: string;
  readonly #fingerprint: string | undefined;
  readonly #linesByName = new Map<string, string[]>();

  constructor(text: string, fingerprint?: string) {
    this.#lines = text.split("\n").map(normalise);
    this.#flowing = normalise(text);
    this.#fingerprint = fingerprint;
  }

  /** The card's signals that the text has. Empty if the text also has one of the card's `unless` phrases. */
  signalsOf(card: PlaybookCard): CardSignal[] {
    const { codes, alerts, phrases, packaged } = card;
    const has = (words: string): boolean => this.#has(words);
    const isSame = Boolean(this.#fingerprint) && packaged?.fingerprint === this.#fingerprint;
    const signals = [
      ...(isSame ? [{ what: "the fingerprint of its case", weight: WEIGHTS.fingerprint }] : []),
      ...codes
        .filter(({ name, value }) => this.#hasCode(normalise(name), normalise(value)))
        .map(({ name, value }) => ({ what: `the code ${name} ${value}`, weight: WEIGHTS.code })),
      ...alerts.filter(has).map((alert) => ({ what: `the alert ${alert}`, weight: WEIGHTS.alert })),
      ...phrases.filter(has).map((phrase) => ({ what: `the phrase "${phrase}"`, weight: WEIGHTS.phrase })),
    ];
    return signals.length > 0 && this.rulesOut(card) ? [] : signals;
  }

  rulesOut({ unless }: PlaybookCard): boolean {
    return unless.some((words) => this.#has(words));
  }

  #has(words: string): boolean {
    return offsetsOf(normalise(words), this.#flowing).next().done === false;
  }

  #hasCode(name: string, value: string): boolean {
    const rests = this.#linesByName.get(name) ?? this.#lines.flatMap((line) => textAfter(name, line) ?? []);
    this.#linesByName.set(name, rests);
    return rests.some((rest) =>
      [...offsetsOf(value, rest)].some((offset) => isValueAt(rest, offset, { name, value })),
    );
  }
}

function textAfter(name: string, line: string): string | undefined {
  const [offset] = offsetsOf(name, line);
  return offset === undefined ? undefined : line.slice(offset + name.length);
}

/** The offsets at which the text has these words, other than as part of longer words. */
function* offsetsOf(words: string, text: string): Generator<number> {
  const joins = (inner = "", outer = ""): boolean => IN_WORD.test(inner) && IN_WORD.test(outer);
  for (let offset = text.indexOf(words); words && offset >= 0; offset = text.indexOf(words, offset + 1)) {
    if (!joins(words[0], text[offset - 1]) && !joins(words.at(-1), text[offset + words.length])) yield offset;
  }
}

/**
 * Whether the match at `offset` is the code's value, and not some other number on its line. In "Xid
 * (PCI:0000:79:00): 13, pid=79, channel 79" the value is 13. In "error code=79" it is 79.
 */
function isValueAt(rest: string, offset: number, { name, value }: PlaybookCard["codes"][number]): boolean {
  const near = rest.slice(Math.max(0, offset - LOOK_BEHIND_CHARS), offset);
  const end = offset + value.length;
  if (JOINED_BEFORE.test(near) || JOINED_AFTER.test(rest.slice(end, end + 2))) return false;
  if (!/^\d+$/.test(value)) return true;
  const sinceName = rest.slice(Math.max(0, rest.lastIndexOf(name, offset)), offset);
  const isFieldAfterNumber = near.endsWith("=") && /(?:^|\s)\d+[,;\s]/.test(sinceName);
  return !isFieldAfterNumber && !VALUE_AND_DETAILS.test(sinceName);
}
