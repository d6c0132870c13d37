// Read-only displays of a fix: its text, changes, trust and author.
import type { JSX } from "preact";
import type { FixView, VersionView } from "../../../../fixes/fix-view.ts";
import type { FixAttempt } from "../../../../knowledge/model/change.ts";
import { Warnings } from "./request-state.tsx";
import { Age, Badge, Diff, Output, TextWithCode } from "./text.tsx";

/** Shows a version's trust. That is computed from outcomes, so it cannot be edited. */
export function Trust({
  of: { trust, successes, failures, reports },
}: {
  of: Pick<VersionView, "trust" | "successes" | "failures" | "reports">;
}): JSX.Element {
  return (
    <span class="trust">
      <meter value={trust} low={0.4} high={0.55} optimum={1} aria-label="Trust" />
      <strong>trust {trust.toFixed(2)}</strong>
      <span class="note">
        {successes + failures === 0 ? "untried" : `worked ${successes}, failed ${failures}`}
        {reports && ` (agents report: worked ${reports.successes}, failed ${reports.failures})`}
      </span>
    </span>
  );
}

function Authorship({ of: version }: { of: VersionView }): JSX.Element {
  const { origin, agent, token, branch, created_at: at, approved, rejected } = version;
  return (
    <span class="row">
      <span class="note">
        Version {version.version}, {origin} by <b>{agent}</b>
        {token && ` (token ${token})`}
        {branch && ` on ${branch}`}, <Age at={at} />
      </span>
      {approved && <Badge tone="good">approved</Badge>}
      {rejected && <Badge tone="bad">rejected</Badge>}
    </span>
  );
}

/** A short display of another version of a fix, such as an earlier one. */
export function OtherVersion({ of: version }: { of: VersionView }): JSX.Element {
  return (
    <div class="aside stack tight">
      <p class="words">{version.text}</p>
      <div class="row apart">
        <Trust of={version} />
        <Authorship of={version} />
      </div>
    </div>
  );
}

export function FixBody({ fix }: { fix: FixView }): JSX.Element {
  const { text, origin, diff, dead_ends: deadEnds = [], files = [], commands = [] } = fix;
  return (
    <div class="stack tight">
      <p class="words">
        <TextWithCode text={text} />
      </p>
      {/* The text of an observed fix already names its files and commands. */}
      {origin === "observed" ? diff && <Diff text={diff} /> : <Changes attempt={{ files, commands, diff }} />}
      <Warnings texts={fix.warnings} />
      {deadEnds.length > 0 && (
        <details>
          <summary>Dead ends ({deadEnds.length})</summary>
          {deadEnds.map((attempt, index) => (
            <div key={index} class="aside stack tight">
              <Changes attempt={attempt} />
            </div>
          ))}
        </details>
      )}
      <div class="row apart">
        <Trust of={fix} />
        <Authorship of={fix} />
      </div>
    </div>
  );
}

function Changes({ attempt: { files, commands, diff } }: { attempt: FixAttempt }): JSX.Element {
  return (
    <>
      {commands.length > 0 && <Output text={commands.map((command) => `$ ${command}`).join("\n")} />}
      {diff ? <Diff text={diff} /> : files.length > 0 && <p class="note">Changed {files.join(", ")}</p>}
    </>
  );
}
