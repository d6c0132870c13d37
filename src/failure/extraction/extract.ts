import { readCMakeDiagnostic, readHeadedDiagnostic, readLocatedDiagnostic } from "../readers/diagnostics.ts";
import { EXCEPTION_READERS } from "../readers/exceptions.ts";
import { GeneralReader } from "../readers/general.ts";
import { readLintTable, readMarkedRule } from "../readers/linters.ts";
import { readCrash, readLinkError } from "../readers/native.ts";
import { readFailingTest, readListedTest } from "../readers/tests.ts";
import { type Finding, RANK, type Reader } from "./finding.ts";
import type { Page } from "./page.ts";
import { scan } from "./scan.ts";
import { WRAPPER } from "./shapes.ts";
import { saysLittle } from "./vocabulary.ts";

/** Narrow formats come before wide ones that would also match their lines. */
const READERS: readonly Reader[] = [
  readFailingTest,
  readListedTest,
  readLinkError,
  readCrash,
  ...EXCEPTION_READERS,
  readCMakeDiagnostic,
  readHeadedDiagnostic,
  readLocatedDiagnostic,
  readLintTable,
  readMarkedRule,
];

/** An exception that was logged and survived is followed by the program's real last complaint. */
const FINAL_COMPLAINT = /^(?:fatal|error|Error|FATAL)\b/;
const ABOUT_WARNINGS = /\bwarnings?\b/i;

/** The errors that explain a failure, in the order of the output. Empty if it says nothing at all. */
export function extract(page: Page): Finding[] {
  const known = scan(page, READERS);
  const best = known.reduce<number>((rank, finding) => Math.max(rank, finding.rank), RANK.lastWords);
  const leading = known.filter(({ rank }) => rank === best);
  const last = leading.at(-1);
  if (best > RANK.stated && last?.category !== "exception") return leading;

  const general = new GeneralReader(page, known);
  const stated = general.statedErrors();
  if (last && best > RANK.stated) {
    return [
      ...leading,
      ...stated.filter(({ start, message }) => start >= last.end && FINAL_COMPLAINT.test(message)),
    ];
  }
  if (best === RANK.stated || stated.length > 0)
    return inOrder([...(best === RANK.stated ? leading : []), ...stated]);

  // Warnings are the cause only if nothing else is wrong, as under `--max-warnings 0`.
  const lastWords = general.lastWords();
  const warnings = [...leading, ...general.warnings()];
  const endsInWarning = lastWords.every(({ message }) => ABOUT_WARNINGS.test(message) || saysLittle(message));
  const findings = inOrder(endsInWarning ? [...warnings, ...lastWords] : lastWords);
  return findings.length > 0 ? findings : closingComplaint(page);
}

function inOrder(findings: Finding[]): Finding[] {
  return findings.sort((a, b) => a.start - b.start);
}

function closingComplaint(page: Page): Finding[] {
  const start = page.lines.findIndex((line) => WRAPPER.test(line));
  if (start < 0) return [];
  const message = page.at(start).trim();
  return [
    {
      category: "exit",
      rank: RANK.lastWords,
      message,
      details: [],
      start,
      end: start + 1,
      evidence: [start],
    },
  ];
}
