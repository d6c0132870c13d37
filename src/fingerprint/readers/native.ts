// Readers for the failures of native programs: linker errors, deaths by a signal, and sanitizer reports.

import { anyOf } from "../../core/text/patterns.ts";
import { type ErrorReader, lineFinding, RANK } from "../lines/finding.ts";

/** The part of a linker's error that names the symbol. The object file and offset before it vary by build. */
const LINK_ERROR = anyOf([
  /(?:undefined reference to|multiple definition of) [`'‘][^'’]+['’]/,
  /(?:undefined|duplicate) symbol: (?<=error: \w+ symbol: ).+/,
  /cannot find -l[\w.+-]+|unresolved external symbol \S+/,
  /"[^"]+", referenced from/,
]);

const SIGNAL =
  "Killed|Terminated|Aborted|Segmentation fault|Bus error|Illegal instruction|Floating point exception|Abort trap";
/** A shell's report, such as `run.sh: line 8: 4711 Killed   ./indexer`, or the bare name of the signal. */
const KILLED = new RegExp(
  String.raw`^(?:\S+: line \d+: +\d+ )?(${SIGNAL})(?:: \d+)?(?: +\(core dumped\))?(?: +(?=\S)|$)(.*)`,
);
const REPORTED_BY_SHELL = /^\S+: line \d+: /;
/** `SUMMARY: AddressSanitizer: heap-use-after-free …` */
const SANITIZER = /^SUMMARY: (\w+Sanitizer: .+)/;

export const readLinkError: ErrorReader = (output, index) => {
  const message = LINK_ERROR.exec(output.at(index))?.[0];
  return message === undefined ? undefined : lineFinding("link", RANK.diagnosed, message, index);
};

export const readCrash: ErrorReader = (output, index) => {
  const line = output.at(index);
  const summary = SANITIZER.exec(line)?.[1];
  if (summary) return lineFinding("crash", RANK.diagnosed, summary, index);

  const [, signal, command = ""] = KILLED.exec(line) ?? [];
  if (signal === undefined || (command !== "" && !REPORTED_BY_SHELL.test(line))) return undefined;
  // A signal gets no higher rank than a declared error, so that what the program printed before counts too.
  return lineFinding("crash", RANK.stated, `${signal} ${command}`.trim(), index);
};
