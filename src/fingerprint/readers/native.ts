import { anyOf } from "../../core/text/patterns.ts";
import { lineFinding, RANK, type Reader } from "../lines/finding.ts";

/** The object file and the offset before these change with every build. The symbol does not. */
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
const SANITIZER = /^SUMMARY: (\w+Sanitizer: .+)/;

export const readLinkError: Reader = (output, index) => {
  const message = LINK_ERROR.exec(output.at(index))?.[0];
  return message === undefined ? undefined : lineFinding("link", RANK.diagnosed, message, index);
};

export const readCrash: Reader = (output, index) => {
  const line = output.at(index);
  const summary = SANITIZER.exec(line)?.[1];
  if (summary) return lineFinding("crash", RANK.diagnosed, summary, index);

  const [, signal, command = ""] = KILLED.exec(line) ?? [];
  if (signal === undefined || (command !== "" && !REPORTED_BY_SHELL.test(line))) return undefined;
  // What the program said before it died matters as much, so a signal does not outrank it.
  return lineFinding("crash", RANK.stated, `${signal} ${command}`.trim(), index);
};
