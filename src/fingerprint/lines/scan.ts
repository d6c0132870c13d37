import type { ErrorFinding, ErrorReader } from "./finding.ts";
import type { OutputLines } from "./output-lines.ts";

/** Offers each line to the readers in turn. The first that recognises it takes the error's whole block. */
export function scan(output: OutputLines, readers: readonly ErrorReader[]): ErrorFinding[] {
  const findings: ErrorFinding[] = [];
  for (let index = 0; index < output.lines.length; index++) {
    if (output.at(index) === "") continue;
    for (const read of readers) {
      const finding = read(output, index);
      if (!finding) continue;
      findings.push(finding);
      index = Math.max(index, finding.end - 1);
      break;
    }
  }
  return findings;
}
