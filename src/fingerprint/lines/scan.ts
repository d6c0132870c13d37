import type { Finding, Reader } from "./finding.ts";
import type { Page } from "./page.ts";

/** Offers each line to the readers in turn. The first that knows it takes its whole block. */
export function scan(page: Page, readers: readonly Reader[]): Finding[] {
  const findings: Finding[] = [];
  for (let index = 0; index < page.lines.length; index++) {
    if (page.at(index) === "") continue;
    for (const read of readers) {
      const finding = read(page, index);
      if (!finding) continue;
      findings.push(finding);
      index = Math.max(index, finding.end - 1);
      break;
    }
  }
  return findings;
}
