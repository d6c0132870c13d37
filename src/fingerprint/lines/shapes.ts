// Regexes for the kinds of line that many tools print: stack frames, carets, advice, routine progress, and
// the closing messages of task runners.

import { anyOf } from "../../core/text/patterns.ts";

/** A line of a stack trace, in any language. */
export const FRAME = anyOf([
  // JavaScript, Java and C#.
  /^\s+at \S/,
  // Python.
  /^\s*File "[^"]+", line \d/,
  // Ruby.
  /^\s+from \S+:\d+|^\S+:\d+:in [`'][^']*'$/,
  // Numbered frames of PHP, gdb and Rust, and the frames of Vitest and RSpec. `#7 DONE` is Docker's.
  /^\s*(?:#\d+ (?!ERROR|DONE|CACHED|\[)|\d+: +\S+(?:::|$)|\d+: \(|❯ (?:\S+ )?\S+:\d+|# \S+:\d+:in )/,
  // `... 12 more`
  /^\s*\.\.\. ?\d+ (?:more|lines|common)/,
  // An indented position, as from Go and Lua.
  /^\s+(?=\S)(?:\S+:\d+(?::\d+)?(?: \+0x\w+|:in .*|: in .*)?|\[C\]: in .*)$/,
  // The heading of a trace.
  /^\s*(?:(?:PHP )?[Ss]tack ?(?:trace|backtrace|traceback):|[Bb]acktrace(?: for)?:|goroutine \d+ \[|(?:\+ Exception Group )?Traceback \(most|Require stack:)/,
]);

/** The `^^^` or `~~~` under the faulty part of a source line, but not the tildes in `~~ Title ~~`. */
export const CARET = anyOf([
  /^(?!~+ \w.* ~+$)(?:\[\w+\] )?[\s|│╵.:-]*(?:\^|~[~^])[\^~|-]*(?:\s|$)/,
  /^\s*~$/,
  // An arrow after its label: `  here ------^`.
  /^\s+\(?[a-z ]{1,20}\)? -{3,}\^$/,
  /^\s+[·│╰][\s╴]*[━─┬▲]+(?:\s|$)/,
]);

/** Node's last line after an uncaught exception: `Node.js v22.1.0`. */
export const NODE_CRASH_FOOTER = /^Node\.js v\d/;

/** A test or a step after the sign with which runners mark a failure: `✖ adds an item`. */
export const MARKED_AS_FAILED = /^\s*[!✖✘✗×❌] /;

/** Advice such as `hint: …` or `Run with --verbose`. It varies with the tool's version and the machine. */
export const ADVICE = anyOf(
  [
    /^\W*(?:hint|help|note|tip|suggestion|usage)\b ?[:[]/,
    /^\W*(?:did you mean|maybe you|perhaps you|try\b|please |see |visit |learn more|read more|you (?:can|may|might|should) )/,
    /^\W*(?:for (?:more|further|details|help)|more (?:info|details)|to (?:see|fix|get|learn) |(?:re-?)?run (?:with|again|\w+ (?:with|using) |[`'"])|use [`'"-])/,
    /^\W*if (?:you|this)\b|(?:^\W*|\b(?:manual|docs|documentation|help)\b.{0,30} )https?:\/\/\S+$|\b(?:complete|full) log\b|\blogs? (?:file|can be found)|: note: /,
  ],
  "i",
);

/** The start of a comment, in common languages. */
export const COMMENT = /^(?:\/\/|\/\*|<!--|\(\* |(?:#+|;+|%+|--) )/;

/** A line that ends in a colon introduces the next one. */
export const ENDS_IN_COLON = /[:：]$/;

/** A line that marks where the collector or a host has left output out. */
export const CUT = /^\[…\]$|^\W+(?:\w+ ){0,3}(?:truncated|omitted)\b/;

/** How scripts, shells and npm announce a command: `==> build`, `> shop@1.0.0 test`, `$ make`, `+ make`. */
export const OPENS_STEP = /^(?:==> |> \S+@\S* |\$ |\++ )/;

/** Progress, passing tests, banners and echoed commands. Error words in them mean nothing. */
export const ROUTINE = anyOf([
  /^\W{0,3}(?:INFO|DEBUG|TRACE|NOTICE|LOG|[Ii]nfo|[Dd]ebug|npm (?:notice|http|info|verb))\b|\blevel"?[=:] ?"?(?:info|debug)|^\S+ +\[?(?:INFO|DEBUG)\b/,
  /^\s*(?:[✓✔√] |ok\b|PASS\b|--- PASS|=== |\[ *OK *\])|(?:\bPASSED|\bSKIPPED|\bXFAIL|\.\.\. ?ok)\b/,
  OPENS_STEP,
  /^(?:##\[|::(?:end)?group::|\[ *\d+(?:%|\/\d+)\] |-- [A-Z]|make(?:\[\d+\])?: (?:Entering|Leaving))/,
  /^\s*(?:Compiling|Download(?:ing|ed)|Fetching|Installing|Building|Running|Collecting|Finished|[Ss]tarting|Updating|Auto-merging|Cloning) (?!.*\bfailed\b)/,
  /^(?!.*\b[1-9]\d* (?:error|fail)).*(?:\b(?:0|[Nn]o|without) (?:errors?|failures?|failed)\b|\b(?:errors?|failures|failed)[=:] ?0\b)/,
  /\b[Rr]etrying\b|\bwill retry\b|\((?:ignored|non-fatal)\)/,
  NODE_CRASH_FOOTER,
  /^(?:• (?:Packages in scope|Running|Remote caching|turbo)|cache (?:miss|hit|bypass),|Scope: |yarn run v|shell: \/)/,
  /^ ?(?:Container|Network|Volume) \S+ +[A-Z][a-z]+(?:ed|ing)\b|^Attaching to |^Aborting on container exit/,
  /^section_(?:start|end):\d|^#\d+ (?:DONE|CACHED|\[)|^(?:real|user|sys)\s+\d[\dm.,]*s?$|^\(Use `node --trace/,
  CUT,
]);

/**
 * The closing message of a program that only ran the one that failed, such as `make: *** [all] Error 1` or
 * `npm error code 1`. It depends on how the command was started, so it counts only if there is nothing else.
 */
export const WRAPPER = anyOf([
  /^[Ee]xit(?: code| status)?[:=]? ?\d+$|^Failed$|^Dockerfile:\d+$/,
  /\b(?:[Cc]ommand|[Jj]ob|[Ss]tep|[Ss]cript) failed with (?:code|status) (?:\d\d?|1\d\d)$/,
  /^(?:g?make|mingw32-make)(?:\[\d+\])?: (?:\*\*\* (?:\[.*\] |Waiting)|Target .* not remade)|^ninja: build stopped/,
  /^npm (?:error|ERR!)(?:$| (?:code (?:\d+|ELIFECYCLE)|errno|syscall|path|command|workspace|location|Lifecycle|signal|cwd|Failed at| +(?:in workspace|at location))\b)/,
  /\bELIFECYCLE\b|ERR_PNPM_RECURSIVE_\w*FAIL|"pnpm recursive \w+" failed|^\s*(?:Tasks|Cached|Time|Failed): {2,}/,
  /\b(?:[Cc]ommand|[Pp]rocess|[Jj]ob|[Ss]cript|[Rr]ecipe|[Tt]ask)\b.{0,300}\bexit(?:ed)?(?: with)? (?:\(\d+\)|(?:code|status):? ?\d+\)?)\.?$/,
  /^exit status \d+$|^(?![Ee]rror).* exited with code \d+$|\bld returned \d+ exit status$/,
  /^error: (?:could not compile|aborting due to|test failed, to rerun|script ".*" exited)|^compilation terminated|^Automatic merge failed/,
  /linker command failed|^-- Configuring incomplete|^\[ERROR\] (?:-> \[Help|Failed to execute goal .*(?:Compilation failure|test failures))/,
]);

/** A digit or a letter of any script. Ranges compile many times faster than Unicode properties. */
export const HAS_WORD = /[A-Za-z0-9\u00c0-\u1fff\u3040-\ud7ff]/;
