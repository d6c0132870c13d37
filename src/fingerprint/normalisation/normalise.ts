// The normalisation stage: tables of rewrites that mask what varies between runs of one failure.

import { rewriteUntilStable } from "../../core/text/settle.ts";
import { shortenPaths } from "./paths.ts";

type Rewrite = readonly [pattern: RegExp, replacement: string];

const WORDING: readonly Rewrite[] = [
  [/[‘’`]/g, "'"],
  [/[“”]/g, '"'],
  [/\s+/g, " "],
  [/^npm ERR!/, "npm error"],
  // Some tools draw a report's arrows in ASCII through a pipe, and in Unicode on a terminal.
  [/^(?:(?:[x×]|['╰|├][─-][▶>]) )+(?=\S)/, "× "],
  // "Did you mean" depends on what else is in scope, and "imported from" on which file was loaded first.
  [/[.;,]? \(?[Dd]id you mean\b.*| imported from \S+/g, ""],
  // Shells differ in their prefix (`bash: line 1: `, `zsh:1: `) and in their words for a missing program.
  [/^(?:(?:\S*\/)?(?:ba|z|da)?sh|\(eval\)):(?:cd:)?(?:\d+:)? (?:line )?(?:\d+: )?/, ""],
  [/^command not found: (\S+)$|(?<!\S)(\S+): not found$/, "$1$2: command not found"],
  [/^\S+: (?:line )?\d+: (?=\S+: (?:command )?not found$)/, ""],
  // A rule such as `=====` is as long as the terminal is wide.
  [/([-=─━═_*~.])\1{4,}/g, "$1$1$1$1"],
  // PostgreSQL quotes the values of the row that broke a constraint.
  [/(Key \([^)]*\)=|Failing row contains )\(.*\)/g, "$1(…)"],
  // The `[2]` of `make[2]` is only the depth of recursion.
  [/^([\w-]*make)\[\d+\]/, "$1"],
];

/** The random names of temporary files, such as `tmpa1B2c3` and `go-build123`. */
const SCRATCH_NAMES: readonly Rewrite[] = [
  [/(?<![\w-])tmp[._-]?(?=[a-z_]*[A-Z\d])\w{6,}|(?<=\/tmp\/)(?:tmp\w{8}|cc\w{6})\b|\bgo-build\d+/g, "<tmp>"],
  // The random suffix that mkdtemp appends to a prefix: `/tmp/shop-Xk3f9a`.
  [/((?:\/tmp|\/T|Temp)[\\/][\w.-]*?[-_.])(?=[a-z]*[A-Z\d])[A-Za-z\d]{6,10}(?![\w-])/g, "$1<id>"],
];

/** Dates, clock times, Unix times, durations and sizes. */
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

/** UUIDs, memory addresses, hashes, request ids, PIDs and ephemeral ports. */
const IDS: readonly Rewrite[] = [
  [/\b[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}\b/gi, "<id>"],
  // Addresses. Windows status codes such as 0xC0000005 look the same, but name the error and are kept.
  [
    /\b0x(?![8Cc]0[0-9A-Fa-f]{6}\b)[0-9A-Fa-f]{5,}\b|(?<=\+)0x[0-9a-f]+|(?<=\w@)[0-9a-f]{6,8}\b/g,
    "<address>",
  ],
  // Hashes, which need both a digit and a letter.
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
  // A PID in `sshd[4711]:`, `(node:4711)`, `==4711==` or `[4711] `.
  [/(?<=[a-z]\[|\(node:|^==|^\[)\d{3,}(?=\]:|\)|==|\] )/g, "<n>"],
  // A PID after a log's time, and nginx's `4711#0:`.
  [/(<time>\]? +)\d{2,}\b(?= \S+\.\w+[:\]]| \d)|\b\d+#\d+(?=:)/g, "$1<n>"],
  // A PID before or after a log level.
  [/^\d{4,7}(?: \d+)? (?=\[?[A-Z]{1,8}\b)|(?<=^\[[A-Z]{1,9}\] )\(\d+\) /g, ""],
  // glog's date after its level: `E0102`.
  [/^([IWEF])\d{4}(?= <time>)/, "$1"],
  // Object and process ids of Lisp, Elixir and Erlang.
  [/\{[0-9A-F]{8,}\}|#PID<[\d.]+>|<\d+\.\d+\.\d+>/g, "<id>"],
  // Ephemeral ports, from 32768 up. Round numbers and well-known ports such as 50051 were chosen, and stay.
  [
    /((?:localhost|\.\d{1,3}|\]|::1?):|\bport"?[ =:]{1,2})(?!\d\d000|5005\d|5432\d|33060|61616)(?:3[3-9]\d{3}|32[89]\d\d|327[7-9]\d|[45]\d{4}|6[0-5]\d{3})\b/g,
    "$1<port>",
  ],
];

/** Line and column numbers, which move with every edit above the error. */
const POSITIONS: readonly Rewrite[] = [
  [
    // `a.c:3:7` and `a.cs(3,7)`.
    /(\.[A-Za-z]\w*|<\w+>)(?:(?::\d+){2,}(?:-\d+(?:[:.]\d+)?)?| @ \d+\b)|(\.(?:[a-z][a-z\d]*|[A-Z][A-Z\d]*))(?:\(\d+(?:, ?\d+)*\)(?!;)|<\d[\d:,-]*>|\[(?:\d+|<n>)\](?=:))/g,
    "$1$2",
  ],
  // `a.x (3): message` or `a.x, 3: message` at the start of a line.
  [
    /^((?:\S+: )?[\w./"'-]+\.[A-Za-z]\w*["']?)(?: ?[([]\d+(?:[,:.-] ?\d+){0,3}[)\]]|, ?\d+)(?= ?:(?: |$))/,
    "$1",
  ],
  // `"a.conf":3`
  [/(["'][\w./-]+\.[A-Za-z]\w*["']):\d{1,4}(?= |$|:)/g, "$1"],
  // `(stdin):3`
  [/(\((?:unknown|stdin|input|eval)\)):\d+/g, "$1"],
  // `name:3:7`. With two numbers it is a position after any name, even one without an extension.
  [/(?<![\w.:-])([A-Za-z][\w.-]*):\d+:\d+(?=: |[ ,)]|$)/g, "$1"],
  // `a.py:3`. `db.example.com:5432` looks the same, so the name must plainly be a file's.
  [
    /(?<![\w/.@-])([\w./@<>-]*(?:\.(?!com|org|net|io|dev|svc|lan)[a-z]\w{0,2}|\.(?:java|json|yaml|toml|scss|html|swift|scala|dart|proto|cmake|svelte)|file|<\w+>|stdin)):\d+\b/g,
    "$1",
  ],
  // `a.unknown:3`. A number below 1000 is a line after any extension, except for ports 80 and 443.
  [
    /(?<![\w/.@-])([\w./-]+\.(?!com|org|net|io|dev|svc|lan|local|internal|example)(?=\d?[a-z])[a-z\d]{1,10})(?::| : )(?!80\b|443\b)\d{1,3}\b(?:\.\d+(?:-[\d.]*\d)?)?/g,
    "$1",
  ],
  [
    // `line 3`, `column: 7` or `offset=120`.
    /\b(lines?(?:[ _]?(?:no|number))?|ln|col(?:umn)?|char(?:acter)?s?|pos(?:ition)?|offset|row|byte)("?(?:: ?|[=,]| #| is | ))\d+(?:[:.,-]\d+){0,3}/gi,
    "$1$2<n>",
  ],
  // `(3:7)` or a bare `3:7`. `[3,7]` may be a list of values, so it must stand where a position would.
  [
    /\(\d+:\d+\)|\[\d+:\d+\]|(?<=^|:|\.\w{1,8} ?|\bat )\[\d+,\d+\]|(?<= |^)\d+:\d+(?:-\d+(?::\d+)?)?(?=[ :]|$)/g,
    "<position>",
  ],
  [/( @ ?|\b(?:at|near|position) )\d+:\d+(?:-\d+(?::\d+)?)?(?![\w:])/g, "$1<position>"],
  [/(\.[A-Za-z]\w*,? )\d+:\d+\b(?!:)/g, "$1<position>"],
  // `unexpected token at 120`. After other messages, such a number may be a port.
  [
    /(\b(?:un(?:closed|terminated|expected token)|(?:syntax|parse) error)\b.{0,100} at )\d+(?=\.?$)/gi,
    "$1<n>",
  ],
  // `L: 3`, or `#3: ` at the start of a line.
  [/((?<![\w.])L: ?|^\W{0,3}#(?=\d+: ))\d+/g, "$1<n>"],
  // The line numbers before a changed line of a diff: `12 13 |+`.
  [/^\d+(?: \d+)? ?[|│](?=[-+])/, ""],
  // The `2.` of a list item, which depends on the other items.
  [/^\d+[.)] /, "- "],
  // dash prints `run.sh: 3: ` where bash prints `run.sh: line 3: `.
  [/^(\S+: )\d+: /, "$1line <n>: "],
];

const NUMBERS = [...TIMES, ...IDS, ...POSITIONS];
const DIGIT = /\d/;

/**
 * Masks what differs between two runs with the same cause, such as times, ids and line numbers. It keeps what
 * may change the fix, such as names, codes, versions and fixed ports.
 */
export function normalise(line: string): string {
  return rewriteUntilStable(line, (text) => {
    const worded = rewrite(text, WORDING).trim();
    const shortened = shortenPaths(rewrite(worded, SCRATCH_NAMES));
    return DIGIT.test(shortened) ? rewrite(shortened, NUMBERS) : shortened;
  });
}

function rewrite(text: string, rewrites: readonly Rewrite[]): string {
  return rewrites.reduce((current, [pattern, replacement]) => current.replace(pattern, replacement), text);
}
