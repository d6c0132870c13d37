import { settle } from "../../core/text/settle.ts";
import { shortenPaths } from "./paths.ts";

type Rewrite = readonly [pattern: RegExp, replacement: string];

const WORDING: readonly Rewrite[] = [
  [/[‘’`]/g, "'"],
  [/[“”]/g, '"'],
  [/\s+/g, " "],
  [/^npm ERR!/, "npm error"],
  // A report is drawn in ASCII through a pipe, and in finer signs on a terminal.
  [/^(?:(?:[x×]|['╰|├][─-][▶>]) )+(?=\S)/, "× "],
  // Suggestions depend on what else is in scope, and importers on who came first.
  [/[.;,]? \(?[Dd]id you mean\b.*| imported from \S+/g, ""],
  // Each shell has its own way to say where it was, and that a program is missing.
  [/^(?:(?:\S*\/)?(?:ba|z|da)?sh|\(eval\)):(?:cd:)?(?:\d+:)? (?:line )?(?:\d+: )?/, ""],
  [/^command not found: (\S+)$|(?<!\S)(\S+): not found$/, "$1$2: command not found"],
  [/^\S+: (?:line )?\d+: (?=\S+: (?:command )?not found$)/, ""],
  // A rule is drawn to the width of the terminal.
  [/([-=─━═_*~.])\1{4,}/g, "$1$1$1$1"],
  // The row that broke a constraint.
  [/(Key \([^)]*\)=|Failing row contains )\(.*\)/g, "$1(…)"],
  // How deep one make runs inside another.
  [/^([\w-]*make)\[\d+\]/, "$1"],
];

const SCRATCH_NAMES: readonly Rewrite[] = [
  [/(?<![\w-])tmp[._-]?(?=[a-z_]*[A-Z\d])\w{6,}|(?<=\/tmp\/)(?:tmp\w{8}|cc\w{6})\b|\bgo-build\d+/g, "<tmp>"],
  // What mkdtemp appends to a prefix.
  [/((?:\/tmp|\/T|Temp)[\\/][\w.-]*?[-_.])(?=[a-z]*[A-Z\d])[A-Za-z\d]{6,10}(?![\w-])/g, "$1<id>"],
];

const TIMES: readonly Rewrite[] = [
  [/\b\d{4}[-/]\d\d[-/]\d\d[T _]\d\d[:_-]\d\d[:_-]\d\d(?:[.,_]\d+)?(?:Z| ?[+-]\d\d:?\d\d)?/g, "<time>"],
  [
    /\b(?:[A-Z][a-z]{2},? )?(?:[A-Z][a-z]{2} \d\d?|\d\d? [A-Z][a-z]{2} \d{4}) \d\d:\d\d:\d\d(?: \d{4})?/g,
    "<time>",
  ],
  [/(?<![\w:.])\d\d?:\d\d:\d\d(?:[.,]\d+)?\b|\b1[5-9]\d{8}(?:\d{3}|\.\d+)?\b/g, "<time>"],
  [
    /(?<![\w.'"])(?:\d+[hm] ?)*\d+(?:\.\d+)? ?(?:[nµμum]?s|secs?|(?:milli)?seconds?|minutes?)\b/g,
    "<duration>",
  ],
  // Runners add the time that a step took only if it was slow, or only on a terminal.
  [/(?<!\b(?:after|in|within|for|of)) (?:<duration>|\(<duration>\))$/, ""],
  [/(?<![\w.])\d+\.\d+ ?[kKMGT]i?B\b(?:\/s)?|\b\d{2,} bytes\b/g, "<size>"],
];

const IDS: readonly Rewrite[] = [
  [/\b[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}\b/gi, "<id>"],
  // Windows status codes are written like addresses, and name the error.
  [
    /\b0x(?![8Cc]0[0-9A-Fa-f]{6}\b)[0-9A-Fa-f]{5,}\b|(?<=\+)0x[0-9a-f]+|(?<=\w@)[0-9a-f]{6,8}\b/g,
    "<address>",
  ],
  [/(?<![A-Za-z\d])(?=\d*[a-f])(?=[a-f]*\d)[0-9a-f]{7,}(?![A-Za-z\d])/g, "<id>"],
  [/\b(?=\d*[A-F])(?=[A-F]*\d)[0-9A-F]{12,}\b/g, "<id>"],
  [
    /\b((?:request|req|trace|span|correlation|run|job|session|txn?)[ _-]?id"?[=: ]+"?)[\w-]*\d[\w-]*/gi,
    "$1<id>",
  ],
  [/\b(req|job|run|txn)_(?=[A-Za-z]*\d)[A-Za-z\d]{6,}/g, "$1_<id>"],
  [
    /\b((?:pid|tid|process|thread|worker|job|attempt|goroutine|seed|transaction)"?[ =:#('-]{1,3})\d+(?:\/\d+)?/gi,
    "$1<n>",
  ],
  [/(?<=[a-z]\[|\(node:|^==|^\[)\d{3,}(?=\]:|\)|==|\] )/g, "<n>"],
  // A log gives the process, and perhaps the thread, after the time.
  [/(<time>\]? +)\d{2,}\b(?= \S+\.\w+[:\]]| \d)|\b\d+#\d+(?=:)/g, "$1<n>"],
  [/^\d{4,7}(?: \d+)? (?=\[?[A-Z]{1,8}\b)|(?<=^\[[A-Z]{1,9}\] )\(\d+\) /g, ""],
  [/^([IWEF])\d{4}(?= <time>)/, "$1"],
  [/\{[0-9A-F]{8,}\}|#PID<[\d.]+>|<\d+\.\d+\.\d+>/g, "<id>"],
  // The system hands out ports from 32768 up. People choose round ones there, and a few by custom.
  [
    /((?:localhost|\.\d{1,3}|\]|::1?):|\bport"?[ =:]{1,2})(?!\d\d000|5005\d|5432\d|33060|61616)(?:3[3-9]\d{3}|32[89]\d\d|327[7-9]\d|[45]\d{4}|6[0-5]\d{3})\b/g,
    "$1<port>",
  ],
];

const POSITIONS: readonly Rewrite[] = [
  [
    /(\.[A-Za-z]\w*|<\w+>)(?:(?::\d+){2,}(?:-\d+(?:[:.]\d+)?)?| @ \d+\b)|(\.(?:[a-z][a-z\d]*|[A-Z][A-Z\d]*))(?:\(\d+(?:, ?\d+)*\)(?!;)|<\d[\d:,-]*>|\[(?:\d+|<n>)\](?=:))/g,
    "$1$2",
  ],
  // A number between the file that opens a line and the colon before its message, in whatever brackets.
  [
    /^((?:\S+: )?[\w./"'-]+\.[A-Za-z]\w*["']?)(?: ?[([]\d+(?:[,:.-] ?\d+){0,3}[)\]]|, ?\d+)(?= ?:(?: |$))/,
    "$1",
  ],
  [/(["'][\w./-]+\.[A-Za-z]\w*["']):\d{1,4}(?= |$|:)/g, "$1"],
  // Input that has no name.
  [/(\((?:unknown|stdin|input|eval)\)):\d+/g, "$1"],
  // A line and a column are a position behind any name, such as that of a manual page or a stream.
  [/(?<![\w.:-])([A-Za-z][\w.-]*):\d+:\d+(?=: |[ ,)]|$)/g, "$1"],
  // A host's port looks like a file's line, so a lone number goes only after what is plainly a file.
  [
    /(?<![\w/.@-])([\w./@<>-]*(?:\.(?!com|org|net|io|dev|svc|lan)[a-z]\w{0,2}|\.(?:java|json|yaml|toml|scss|html|swift|scala|dart|proto|cmake|svelte)|file|<\w+>|stdin)):\d+\b/g,
    "$1",
  ],
  // Whatever the ending and the spacing, few services but the web listen below 1000.
  [
    /(?<![\w/.@-])([\w./-]+\.(?!com|org|net|io|dev|svc|lan|local|internal|example)(?=\d?[a-z])[a-z\d]{1,10})(?::| : )(?!80\b|443\b)\d{1,3}\b(?:\.\d+(?:-[\d.]*\d)?)?/g,
    "$1",
  ],
  [
    /\b(lines?(?:[ _]?(?:no|number))?|ln|col(?:umn)?|char(?:acter)?s?|pos(?:ition)?|offset|row|byte)("?(?:: ?|[=,]| #| is | ))\d+(?:[:.,-]\d+){0,3}/gi,
    "$1$2<n>",
  ],
  // Two numbers with a comma are a list of values, unless they stand where a place does.
  [
    /\(\d+:\d+\)|\[\d+:\d+\]|(?<=^|:|\.\w{1,8} ?|\bat )\[\d+,\d+\]|(?<= |^)\d+:\d+(?:-\d+(?::\d+)?)?(?=[ :]|$)/g,
    "<position>",
  ],
  [/( @ ?|\b(?:at|near|position) )\d+:\d+(?:-\d+(?::\d+)?)?(?![\w:])/g, "$1<position>"],
  [/(\.[A-Za-z]\w*,? )\d+:\d+\b(?!:)/g, "$1<position>"],
  // A bare number may be a port, except where a parser says how far it got.
  [
    /(\b(?:un(?:closed|terminated|expected token)|(?:syntax|parse) error)\b.{0,100} at )\d+(?=\.?$)/gi,
    "$1<n>",
  ],
  // A line by its initial, or by its sign at the start of an item.
  [/((?<![\w.])L: ?|^\W{0,3}#(?=\d+: ))\d+/g, "$1<n>"],
  // The numbers before a line of a diff.
  [/^\d+(?: \d+)? ?[|│](?=[-+])/, ""],
  // The number of an item changes with the others in its list.
  [/^\d+[.)] /, "- "],
  [/^(\S+: )\d+: /, "$1line <n>: "],
];

const NUMBERS = [...TIMES, ...IDS, ...POSITIONS];
const DIGIT = /\d/;

/** Takes out of one line what differs between two runs with the same cause, and keeps what changes the fix. */
export function normalise(line: string): string {
  return settle(line, (text) => {
    const worded = rewrite(text, WORDING).trim();
    const shortened = shortenPaths(rewrite(worded, SCRATCH_NAMES));
    return DIGIT.test(shortened) ? rewrite(shortened, NUMBERS) : shortened;
  });
}

function rewrite(text: string, rewrites: readonly Rewrite[]): string {
  return rewrites.reduce((current, [pattern, replacement]) => current.replace(pattern, replacement), text);
}
