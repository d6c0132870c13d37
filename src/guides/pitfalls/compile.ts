import { clip } from "../../core/text/text.ts";
import type { Workspace } from "../../core/workspace/workspace.ts";
import { fingerprintOf } from "../../fingerprint/identity/signature.ts";
import type { Failure } from "../../fingerprint/types.ts";
import { occurrenceOf } from "../../fixes/capture/occurrence.ts";
import { errorsIn, parsePitfall } from "./file/parse.ts";
import { PITFALL_SECTION_CHARS_MAX } from "./limits.ts";
import type { Compiled, Problem, Written } from "./pitfall.ts";

const ERRORS_MAX = 10;
const WITH_TRACE = ["exception", "diagnostic", "crash", "link"] as const;

/** A file of a newer format gives only its fault. */
export function compile(workspace: Workspace, text: string): Compiled | { fault?: Problem } {
  const { written, faults } = parsePitfall(text);
  if (!written) return { fault: faults[0] };
  const failures = failuresIn(workspace, written.sections.symptom);
  return {
    ...redacted(workspace, written),
    fingerprints: [...new Set(failures.flatMap(fingerprintsOf))],
    signature: failures.map(({ signature }) => signature).join("\n"),
    fault: faults[0],
  };
}

function failuresIn(workspace: Workspace, symptom: string): Failure[] {
  return errorsIn(symptom)
    .slice(0, ERRORS_MAX)
    .flatMap((error) => {
      const [, command, output = error] = /^\s*\$ (.+)\n([\s\S]*)$/.exec(error) ?? [];
      // The copy serves every worktree, so where the caller stands must not count.
      const failure = occurrenceOf(workspace, {
        output,
        command,
        cwd: workspace.repository?.worktree,
      })?.failure;
      return failure?.signature ? failure : [];
    });
}

/** People paste an error's line without the trace below it, by which its category would be known. */
function fingerprintsOf({ fingerprint, category, signature }: Failure): string[] {
  const possible = category === "general" ? WITH_TRACE : [];
  return [fingerprint, ...possible.map((one) => fingerprintOf({ category: one, signature }))];
}

function redacted({ redact }: Workspace, written: Written): Written {
  const kept = (text: string): string => clip(redact(text), PITFALL_SECTION_CHARS_MAX);
  const sections = Object.entries(written.sections).map(([name, text]) => [name, kept(text)]);
  return {
    ...written,
    title: kept(written.title),
    sections: Object.fromEntries(sections),
    notes: kept(written.notes),
    hits: written.hits.map(({ atMs, text }) => ({ atMs, text: kept(text) })),
  };
}
