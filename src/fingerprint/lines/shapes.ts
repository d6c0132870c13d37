import { anyOf } from "../../core/text/patterns.ts";

/** A line of a stack trace, in any language. */
export const FRAME = anyOf([
  /^\s+at \S/,
  /^\s*File "[^"]+", line \d/,
  /^\s+from \S+:\d+|^\S+:\d+:in [`'][^']*'$/,
  /^\s*(?:#\d+ (?!ERROR|DONE|CACHED|\[)|\d+: +\S+(?:::|$)|\d+: \(|❯ (?:\S+ )?\S+:\d+|# \S+:\d+:in )/,
  /^\s*\.\.\. ?\d+ (?:more|lines|common)/,
  /^\s+(?=\S)(?:\S+:\d+(?::\d+)?(?: \+0x\w+|:in .*|: in .*)?|\[C\]: in .*)$/,
  /^\s*(?:(?:PHP )?[Ss]tack ?(?:trace|backtrace|traceback):|[Bb]acktrace(?: for)?:|goroutine \d+ \[|(?:\+ Exception Group )?Traceback \(most|Require stack:)/,
]);

/** The marks under the faulty part of a line, unlike those around a title. */
export const CARET = anyOf([
  /^(?!~+ \w.* ~+$)(?:\[\w+\] )?[\s|│╵.:-]*(?:\^|~[~^])[\^~|-]*(?:\s|$)/,
  /^\s*~$/,
  /^\s+\(?[a-z ]{1,20}\)? -{3,}\^$/, // an arrow behind its label
  /^\s+[·│╰][\s╴]*[━─┬▲]+(?:\s|$)/,
]);

/** What a runtime prints last when an exception has ended the program. */
export const DIED = /^Node\.js v\d/;

/** A test or a step, behind the sign with which runners mark a failure. */
export const MARKED_AS_FAILED = /^\s*[!✖✘✗×❌] /;

/** What to do about an error. It changes with the tool's version and the machine, not with the error. */
export const ADVICE = anyOf(
  [
    /^\W*(?:hint|help|note|tip|suggestion|usage)\b ?[:[]/,
    /^\W*(?:did you mean|maybe you|perhaps you|try\b|please |see |visit |learn more|read more|you (?:can|may|might|should) )/,
    /^\W*(?:for (?:more|further|details|help)|more (?:info|details)|to (?:see|fix|get|learn) |(?:re-?)?run (?:with|again|\w+ (?:with|using) |[`'"])|use [`'"-])/,
    /^\W*if (?:you|this)\b|(?:^\W*|\b(?:manual|docs|documentation|help)\b.{0,30} )https?:\/\/\S+$|\b(?:complete|full) log\b|\blogs? (?:file|can be found)|: note: /,
  ],
  "i",
);

/** What opens a comment, in any language. */
export const COMMENT = /^(?:\/\/|\/\*|<!--|\(\* |(?:#+|;+|%+|--) )/;

/** A colon leads on to the next line. */
export const INTRODUCES = /[:：]$/;

/** Where the collector or a host has left output out. */
export const CUT = /^\[…\]$|^\W+(?:\w+ ){0,3}(?:truncated|omitted)\b/;

/** How scripts, shells and npm announce a command. */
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
  DIED,
  /^(?:• (?:Packages in scope|Running|Remote caching|turbo)|cache (?:miss|hit|bypass),|Scope: |yarn run v|shell: \/)/,
  /^ ?(?:Container|Network|Volume) \S+ +[A-Z][a-z]+(?:ed|ing)\b|^Attaching to |^Aborting on container exit/,
  /^section_(?:start|end):\d|^#\d+ (?:DONE|CACHED|\[)|^(?:real|user|sys)\s+\d[\dm.,]*s?$|^\(Use `node --trace/,
  CUT,
]);

/** The closing complaint of a program that only ran the one that failed. */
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
