// Groups a log's lines into entries, so that a stack trace is one error and not twenty.
import { plainText } from "../../core/text/terminal.ts";

export interface LogEntry {
  /** Where it starts in the file, in bytes. */
  offset: number;
  lines: string[];
  /** As the log states it. Without one, the text must show whether it is an error. */
  level: "error" | "other" | undefined;
}

const TIME = String.raw`(?:\d{4}[-/]\d\d[-/]\d\d[T ]|[A-Z][a-z]{2} [ \d]\d )?\d\d:\d\d:\d\d(?:[.,]\d+)?(?:Z| ?[+-]\d\d:?\d\d| UTC)?`;
const STAMP = new RegExp(String.raw`^\[?${TIME}\]?:? ?`);
const ERROR_LEVELS = "ERROR|ERR|FATAL|CRITICAL|CRIT|SEVERE|PANIC|EMERG|ALERT";
const LEVELS = `${ERROR_LEVELS}|WARN(?:ING)?|INFO|NOTICE|LOG|DEBUG|TRACE|VERBOSE`;
/** In capitals among the first few fields, in brackets, as `level=`, or as klog's one letter. */
const LEVEL = new RegExp(
  String.raw`^(?:[^\s|]*[\s|]+(?:- )?){0,5}?(?:\W?(?:\w+\.)?(${LEVELS})\b|\[(${LEVELS.toLowerCase()})\]|level="?(\w+))|^([EFWI])\d{4} \d\d:`,
);
/** A level is looked for only this far into a line. */
const PREFIX_CHARS_MAX = 200;
const ERROR_LEVEL = new RegExp(`^(${ERROR_LEVELS}|[56]0|E|F)$`, "i");

/** Lines of a trace or a diagnostic that are not indented. */
const TRACE_LINE = new RegExp(
  `^(?:${[
    "Caused by|Suppressed|During handling|The above exception|Require stack|[Ss]tack (?:back)?trace",
    String.raw`goroutine \d|created by |\[signal |[\w./*()-]+\(.*\)$`,
    String.raw`(?:\S+:\d+:\d+: )?(?:note|help):|(?:\[\d+\] (?:\S+ )?)?(?:DETAIL|HINT|STATEMENT|CONTEXT|LINE \d+):`,
  ].join("|")})`,
);
/** These only look like a continuation when they follow a stamp and come before a level. */
const LAID_OUT = /^(?:\s|$|[\]})^]|- |\d* *\||#\d+ |\.\.\. )/;
const EXCEPTION = /^(?:[\w.$]*(?:Error|Exception|Throwable)\b|Traceback )/;
const TRACEBACK = "Traceback (most recent call last):";
const LEVEL_KEYS = ["level", "severity", "levelname", "log.level", "@level", "lvl"];
const ENTRY_LINES_MAX = 1000;

export class EntryGrouper {
  #open: LogEntry | undefined;
  /** Without its stamp. */
  #lastText = "";
  #awaitsException = false;

  /** Where the entry starts that may still grow. */
  get openOffset(): number | undefined {
    return this.#open?.offset;
  }

  /** Returns the entry that this line ends, if it begins another. */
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

  /** Ends the open entry, when no more of it will come. */
  flush(): LogEntry | undefined {
    const entry = this.#open;
    this.#open = undefined;
    this.#awaitsException = false;
    return entry;
  }

  #continues(open: LogEntry, text: string, level: LogEntry["level"]): boolean {
    // A logger writes its own line, and then the exception bare.
    if (TRACE_LINE.test(text) || (open.level === "error" && open.lines.length === 1 && EXCEPTION.test(text)))
      return true;
    // Python names the exception after the frames, and not indented.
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

/** A line of JSON, as pino, zap, winston and others write it: its message and its stack. */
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
