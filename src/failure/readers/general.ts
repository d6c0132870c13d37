import { type Finding, RANK, type Rank } from "../extraction/finding.ts";
import { anyOf, indentOf, type Page, range } from "../extraction/page.ts";
import { ADVICE, isScenery, isSource, ROUTINE, WRAPPER } from "../extraction/shapes.ts";
import { saysLittle } from "../extraction/vocabulary.ts";
import { DETAIL_LINES_MAX, LAST_WORDS_LINES, NEIGHBOUR_LINES } from "../limits.ts";

/** A line that declares an error: by a label, by a code, or in the system's own words. */
const DECLARES = anyOf([
  /(?:^|[\s:[(<|])(?:[Ee]rror|[Ff]atal|[Ff]ailure|[Ff]ailed|[Pp]anic|[Ee]xception)(?: ?\[[\w-]+\]| \(?[A-Z]*\d+\)?)? ?[:\]!]/,
  /^\W*(?:[Ee]rror|[Ff]atal)\b(?![./-])|\b(?:ERROR|FATAL|CRITICAL|SEVERE|CONFLICT|FAILED|FAIL|PANIC)\b|\bERR[!_]|[a-z]Error\b[:\]]/,
  /^(?:E: |npm error |\s*[✖✘✗×❌] ?\S| ! \[)|: \*\*\* |\b(?:level|severity)"?[=:] ?"?(?:error|fatal)|\b(?:[Ss]yntax|[Pp]arse|[Rr]untime) error\b/,
  /No such file|Permission denied|Connection (?:refused|reset|timed out)|not permitted|already in use|No space left|command not found|: not found|unbound variable/,
  /\bE(?:NOENT|ACCES|PERM|CONN[A-Z]+|ADDRINUSE|TIMEDOUT|NOTFOUND|NOSPC|EXIST)\b|\bAssertion .* failed| at \S+ line \d+[.,]/,
  /(?:错误|錯誤|エラー|오류|[Оо]шибка|Fehler|[Ee]rreur) ?[:：]/,
]);

/** Words of trouble, which routine output uses too. */
const HINTS = anyOf(
  [
    /(?<![\w/.-])(?:errors?|fail(?:ed|s|ure)?|cannot|can't|couldn't|unable|invalid|illegal|unknown|unrecognized|unexpected|unsupported|undefined|unresolved|missing|denied|refused|rejected|forbidden|unauthorized|timed out|mismatch|conflicts?|exceeded|expected|required|must|not|no)(?![\w/-]|\.\w)/,
    /失败|失敗|无法|找不到|ません|실패|не удалось/,
  ],
  "i",
);

/** `tar: …` or `run.sh: line 3: …`: by custom, only complaints carry the program's name. */
const SIGNED = /^(?:\.{0,2}\/)?[a-z][\w./+-]*(?:\[\d+\])?: \S/;
const WARNS = /^\W*(?:\S+:? ){0,2}\W?(?:warn(?:ing)?\b|\w*Warning:|deprecat)|^W: /i;
/** A command that make or a script has echoed. */
const ECHOED =
  /^(?:> |\.{0,2}\/\S+(?: |$)(?!.*: )|(?:bash|sh|node|npx?|npm|python3?|ruby|perl|php|java|go|cargo) \S+(?!.*: )|[a-z][\w.+-]* (?:[^\s:]+ )*?--?[A-Za-z](?!.*: ))/;
const INTRODUCES = /[:：]$/;
const TAG = /^(?:npm (?:error|ERR!)|\[ERROR\]|remote:) ?/;

type Tone = "declares" | "hints" | "warns" | "neutral" | "silent";

/**
 * Reads the lines that no other reader took, by their tone. A line that declares an error is a finding,
 * with the lines that continue it. Without any, the program's last words are.
 */
export class GeneralReader {
  readonly #page: Page;
  readonly #tones: Tone[];

  constructor(page: Page, taken: Finding[]) {
    this.#page = page;
    const isTaken = new Set(taken.flatMap(({ start, end }) => range(start, end)));
    let inAdvice = false;
    this.#tones = page.lines.map((line, index) => {
      const text = line.replace(TAG, "");
      inAdvice = ADVICE.test(text) || (inAdvice && indentOf(text) > 0);
      if (isTaken.has(index)) return "silent";
      const tone = toneOf(page, index);
      return inAdvice && (tone !== "declares" || text !== line || ADVICE.test(text)) ? "silent" : tone;
    });
  }

  /** Declared errors, and the words of trouble next to them, which often hold the reason. */
  statedErrors(): Finding[] {
    const isNearError = (index: number) =>
      range(index - NEIGHBOUR_LINES, index + NEIGHBOUR_LINES + 1).some(
        (at) => this.#tones[at] === "declares",
      );
    const findings = this.#read(
      RANK.stated,
      (tone, at) => tone === "declares" || (tone === "hints" && isNearError(at)),
    );
    // "Build failed" and "2 errors" are no cause, and do not appear in every run.
    return findings.filter(({ message, details }) => !saysLittle([message, ...details].join(" ")));
  }

  warnings(): Finding[] {
    return this.#read(RANK.warning, (tone) => tone === "warns");
  }

  /** The last lines that say something, with any earlier words of trouble. */
  lastWords(): Finding[] {
    const spoken = range(0, this.#tones.length).filter((at) => this.#speaks(at));
    const telling = spoken.filter((at) => !saysLittle(this.#page.at(at)));
    const troubled = spoken.filter((at) => this.#tones[at] !== "neutral").slice(-LAST_WORDS_LINES);
    const last = telling.at(-1);
    // A last line that speaks of trouble is the error. Any other may be the end of a longer account.
    const closing =
      last !== undefined && troubled.includes(last) ? [] : this.#paragraphEndingAt(last, telling);
    const chosen = new Set([...troubled, ...closing]);
    if (chosen.size === 0) return this.#read(RANK.lastWords, (_, at) => at === spoken.at(-1));
    return this.#read(RANK.lastWords, (_, at) => chosen.has(at));
  }

  #paragraphEndingAt(last: number | undefined, telling: number[]): number[] {
    if (last === undefined) return [];
    const banner = this.#page.findBefore(last, (line) => ROUTINE.test(line) || ECHOED.test(line)) ?? -1;
    return telling.filter((at) => at > banner).slice(-LAST_WORDS_LINES);
  }

  #speaks(index: number): boolean {
    const tone = this.#tones[index];
    return tone === "declares" || tone === "hints" || tone === "neutral";
  }

  #read(rank: Rank, isHeading: (tone: Tone, index: number) => boolean): Finding[] {
    const findings: Finding[] = [];
    for (const [index, tone] of this.#tones.entries()) {
      if (index >= (findings.at(-1)?.end ?? 0) && isHeading(tone, index))
        findings.push(this.#block(index, rank));
    }
    return findings;
  }

  #block(index: number, rank: Rank): Finding {
    const page = this.#page;
    const message = page.at(index).trim();
    const depth = indentOf(page.at(index));
    const isAnnounced = (at: number) => {
      const previous = page.at(at - 1) === "" ? at - 2 : at - 1;
      return INTRODUCES.test(page.at(previous)) && this.#speaks(previous) && this.#speaks(at);
    };
    const continues = (line: string, at: number): boolean => {
      if (line === "")
        return (
          page.at(at + 1) !== "" &&
          (isAnnounced(at + 1) || (INTRODUCES.test(page.at(at + 1)) && this.#speaks(at + 1)))
        );
      if (this.#tones[at] === "declares" && indentOf(line) <= depth) return false;
      return (
        indentOf(line) > depth ||
        isAnnounced(at) ||
        isSource(page, at) ||
        (INTRODUCES.test(line) && this.#speaks(at))
      );
    };
    const end = page.endOfRun(index + 1, continues);
    const more = range(index + 1, end)
      .filter((at) => this.#speaks(at))
      .slice(0, DETAIL_LINES_MAX);
    return {
      category: "general",
      rank,
      message,
      details: page.textOf(more),
      start: index,
      end,
      evidence: [index, ...more],
    };
  }
}

function toneOf(page: Page, index: number): Tone {
  const line = page.at(index);
  if (line === "" || ROUTINE.test(line) || WRAPPER.test(line)) return "silent";
  if (WARNS.test(line)) return "warns";
  const declares = DECLARES.test(line);
  // Some tools put their caret right below the message.
  if (isScenery(page, index) && !(declares && SIGNED.test(line))) return "silent";
  if (ECHOED.test(line) && !declares && !HINTS.test(line)) return "silent";
  if (declares) return "declares";
  if (!HINTS.test(line)) return "neutral";
  return SIGNED.test(line) ? "declares" : "hints";
}
