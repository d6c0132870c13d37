// Groups a log's lines into entries, so that a stack trace is one error and not twenty.
import { plainText } from "../../core/text/terminal.ts";

export interface LogEntry {
  /** The byte offset of the entry's first line in the file. */
  offset: number;
  lines: string[];
  /**
   * The level that the log states. Undefined if it states none, and then the text decides whether it is an
   * error.
   */
  level: "error" | "other" | undefined;
}

const TIME = String.raw`(?:\d{4}[-/]\d\d[-/]\d\d[T ]|[A-Z][a-z]{2} [ \d]\d )?\d\d:\d\d:\d\d(?:[.,]\d+)?(?:Z| ?[+-]\d\d:?\d\d| UTC)?`;
const STAMP = new RegExp(String.raw`^\[?${TIME}\]?:? ?`);
const ERROR_LEVELS = "ERROR|ERR|FATAL|CRITICAL|CRIT|SEVERE|PANIC|EMERG|ALERT";
const LEVELS = `${ERROR_LEVELS}|WARN(?:ING)?|INFO|NOTICE|LOG|DEBUG|TRACE|VERBOSE`;
/**
 * Finds a log level: in capitals among the first few fields, in lower case in brackets, as `level=error`, or
 * as klog's single letter.
 */
const LEVEL = new RegExp(
  String.raw`^(?:[^\s|]*[\s|]+(?:- )?){0,5}?(?:\W?(?:\w+\.)?(${LEVELS})\b|\[(${LEVELS.toLowerCase()})\]|level="?(\w+))|^([EFWI])\d{4} \d\d:`,
);
/** A level is looked for only this far into a line. */
const PREFIX_CHARS_MAX = 200;
const ERROR_LEVEL = new RegExp(`^(${ERROR_LEVELS}|[56]0|E|F)$`, "i");

/** Lines that continue a stack trace or a diagnostic although they are not indented. */
const TRACE_LINE = new RegExp(
  `^(?:${[
    "Caused by|Suppressed|During handling|The above exception|Require stack|[Ss]tack (?:back)?trace",
    String.raw`goroutine \d|created by |\[signal |[\w./*()-]+\(.*\)$`,
    String.raw`(?:\S+:\d+:\d+: )?(?:note|help):|(?:\[\d+\] (?:\S+ )?)?(?:DETAIL|HINT|STATEMENT|CONTEXT|LINE \d+):`,
  ].join("|")})`,
);
/**
 * Lines that continue an entry by their layout: indented, blank, or starting with a closing bracket, a
 * bullet, a code frame or a frame number. A line with a level of its own still starts a new entry.
 */
const LAID_OUT = /^(?:\s|$|[\]})^]|- |\d* *\||#\d+ |\.\.\. )/;
const EXCEPTION = /^(?:[\w.$]*(?:Error|Exception|Throwable)\b|Traceback )/;
const TRACEBACK = "Traceback (most recent call last):";
const LEVEL_KEYS = ["level", "severity", "levelname", "log.level", "@level", "lvl"];
const ENTRY_LINES_MAX = 1000;

export class EntryGrouper {
  #open: LogEntry | undefined;
  /** The last non-empty line, without its timestamp. */
  #lastText = "";
  #awaitsException = false;

  /** The offset of the entry that is still being collected, if there is one. */
  get openOffset(): number | undefined {
    return this.#open?.offset;
  }

  /** Adds a line. If that starts a new entry, returns the entry that it has completed. */
  add(rawLine: string, offset: number): LogEntry | undefined {
    const line = plainText(rawLine).trimEnd();
    const record = structured(line);
    const text = line.replace(STAMP, "");
    const isIndented = (text === line ? /^\s/ : /^ {2}/).test(text);
    const level = isIndented ? undefined : levelOf(text);
    const continues = this.#open && !record && this.#continues(this.#open, text, level);
    const ended = continues ? undefined : this.flush();

    this.#open ??= { offset, lines: [], level: record?.level ?? level };
    if (this.#open.lines.length < ENTRY_LINES_MAX) this.#open.lines.push(record?.text ?? line);
    if (text.startsWith(TRACEBACK)) this.#awaitsException = true;
    else if (/^\S/.test(text)) this.#awaitsException = false;
    if (text) this.#lastText = text;
    return ended;
  }

  /** Completes and returns the open entry. Call it when no more of its lines will come. */
  flush(): LogEntry | undefined {
    const entry = this.#open;
    this.#open = undefined;
    this.#awaitsException = false;
    return entry;
  }

  #continues(open: LogEntry, text: string, level: LogEntry["level"]): boolean {
    // Loggers often write an error line, and then the exception on the next line without any prefix.
    if (TRACE_LINE.test(text) || (open.level === "error" && open.lines.length === 1 && EXCEPTION.test(text)))
      return true;
    // A Python traceback names its exception after the frames, on a line that is not indented.
    if (this.#awaitsException && (!level || EXCEPTION.test(text))) return true;
    return !level && (LAID_OUT.test(text) || (this.#lastText.endsWith(":") && open.level !== "other"));
  }
}

function levelOf(text: string): LogEntry["level"] {
  const [, ...names] = LEVEL.exec(text.slice(0, PREFIX_CHARS_MAX)) ?? [];
  return levelNamed(names.find(Boolean));
}

function levelNamed(name: unknown): LogEntry["level"] {
  if (name === undefined) return undefined;
  return ERROR_LEVEL.test(String(name)) ? "error" : "other";
}

/**
 * The message, stack and level of a JSON log line, as pino, zap, winston and others write it. Undefined for
 * any other line.
 */
function structured(line: string): { text: string; level: LogEntry["level"] } | undefined {
  if (!line.startsWith('{"') || !line.endsWith("}")) return undefined;
  try {
    const fields = JSON.parse(line) as Record<string, unknown>;
    const error = fields.err ?? fields.error ?? fields.exception ?? fields.exc_info;
    const nested = (typeof error === "object" ? { ...error } : {}) as Record<string, unknown>;
    const parts = [
      fields.msg ?? fields.message ?? fields.event ?? fields["@message"],
      nested.stack ?? nested.message ?? error,
      fields.stack ?? fields.stacktrace,
    ];
    const text = parts.filter((part) => typeof part === "string").join("\n");
    return { text: text || line, level: levelNamed(LEVEL_KEYS.map((key) => fields[key]).find(Boolean)) };
  } catch {
    return undefined;
  }
}
