// Turns a pitfall file's text into the form that the board caches: parsed, redacted and fingerprinted. It
// loads the YAML parser, so the cache imports it only when a file has changed.
import { clip } from "../../core/text/text.ts";
import type { Workspace } from "../../core/workspace/workspace.ts";
import { fingerprintOf } from "../../fingerprint/identity/signature.ts";
import type { Failure } from "../../fingerprint/types.ts";
import { occurrenceOf } from "../../fixes/capture/occurrence.ts";
import { errorsIn, parsePitfall } from "./file/parse.ts";
import { PITFALL_SECTION_CHARS_MAX } from "./limits.ts";
import type { CompiledPitfall, PitfallContent, PitfallProblem } from "./pitfall.ts";

/** Only this many of a symptom's errors are fingerprinted. */
const ERRORS_MAX = 10;
/** The categories that an error may get when it is printed with its full trace. */
const CATEGORIES_WITH_TRACE = ["exception", "diagnostic", "crash", "link"] as const;

/** A file in a newer format cannot be read, and compiles to just the problem that says so. */
export function compile(workspace: Workspace, text: string): CompiledPitfall | { fault?: PitfallProblem } {
  const { content, faults } = parsePitfall(text);
  if (!content) return { fault: faults[0] };
  const failures = failuresIn(workspace, content.sections.symptom);
  return {
    ...redactContent(workspace, content),
    fingerprints: [...new Set(failures.flatMap(fingerprintsOf))],
    signature: failures.map(({ signature }) => signature).join("\n"),
    fault: faults[0],
  };
}

/** Analyses each error in a symptom. A first line such as `$ npm test` is taken as its command. */
function failuresIn(workspace: Workspace, symptom: string): Failure[] {
  return errorsIn(symptom)
    .slice(0, ERRORS_MAX)
    .flatMap((error) => {
      const [, command, output = error] = /^\s*\$ (.+)\n([\s\S]*)$/.exec(error) ?? [];
      // All worktrees share the cache, so the result must not depend on the caller's working folder.
      const failure = occurrenceOf(workspace, {
        output,
        command,
        cwd: workspace.repository?.worktree,
      })?.failure;
      return failure?.signature ? failure : [];
    });
}

/**
 * People often paste an error's first line without the trace that would show its category. Such an error is
 * classed as `general`, so it also gets the fingerprints that it could have had with a trace.
 */
function fingerprintsOf({ fingerprint, category, signature }: Failure): string[] {
  const possible = category === "general" ? CATEGORIES_WITH_TRACE : [];
  return [fingerprint, ...possible.map((one) => fingerprintOf({ category: one, signature }))];
}

function redactContent({ redact }: Workspace, content: PitfallContent): PitfallContent {
  const clean = (text: string): string => clip(redact(text), PITFALL_SECTION_CHARS_MAX);
  const sections = Object.entries(content.sections).map(([name, text]) => [name, clean(text)]);
  return {
    ...content,
    title: clean(content.title),
    sections: Object.fromEntries(sections),
    notes: clean(content.notes),
    hits: content.hits.map(({ atMs, text }) => ({ atMs, text: clean(text) })),
  };
}
