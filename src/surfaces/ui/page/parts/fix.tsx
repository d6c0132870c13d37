// Read-only displays of a fix: its kind, text, changes, trust and author.
import type { JSX } from "preact";
import { someFiles } from "../../../../fixes/board-copy/fixes/summary.ts";
import { type FixView, unapprovedRisk, type VersionView } from "../../../../fixes/fix-view.ts";
import type { FixAttempt } from "../../../../knowledge/model/change.ts";
import { STATES_IN_USE } from "../../../../knowledge/model/fixes.ts";
import { FIX_KIND_WORDS, StateBadge } from "./fix-badges.tsx";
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
  const { origin, agent, token, branch, created_at: at, approved } = version;
  return (
    <span class="row">
      <span class="note">
        Version {version.version}, {origin} by <b>{agent}</b>
        {token && ` (token ${token})`}
        {branch && ` on ${branch}`}, <Age at={at} />
      </span>
      {approved && <Badge tone="good">approved</Badge>}
    </span>
  );
}

/** A short display of another version of a fix, such as an earlier one. */
export function OtherVersion({ of: version }: { of: VersionView }): JSX.Element {
  return (
    <div class="aside stack tight">
      <p class="words">
        {version.text} {version.rejected && <StateBadge state="rejected" />}
      </p>
      <div class="row apart">
        <Trust of={version} />
        <Authorship of={version} />
      </div>
    </div>
  );
}

export function FixBody({ fix }: { fix: FixView }): JSX.Element {
  const { text, observed, diff, commit, dead_ends: deadEnds = [], other_files: otherFiles = [] } = fix;
  return (
    <div class="stack tight">
      <Kind fix={fix} />
      <p class="words">
        <TextWithCode text={text} />
      </p>
      {observed && (
        <p class="words note">
          Observed: <TextWithCode text={observed} />
        </p>
      )}
      {diff && <Diff text={diff} />}
      {commit && <Output text={`commit ${commit}`} />}
      {otherFiles.length > 0 && <p class="note">Also changed, and left out: {someFiles(otherFiles)}</p>}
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

function Kind({ fix }: { fix: FixView }): JSX.Element {
  const { name, meaning } = FIX_KIND_WORDS[fix.kind];
  const isUnquoted = STATES_IN_USE.includes(fix.state) && unapprovedRisk(fix) !== undefined;
  return (
    <div class="row">
      <Badge tone="info">{fix.kind === "note" ? name : `${name} fix`}</Badge>
      <StateBadge state={fix.state} />
      {isUnquoted && <Badge tone="warn">needs approval to be quoted</Badge>}
      <span class="note">{meaning}</span>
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
