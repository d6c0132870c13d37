// Turns packages, which are sets of approved cases, into playbook cards and probes (checks that tell cards
// apart). A package is "active", or "shadow" while it is on trial. The setting `playbooks.packages` decides
// whose cards are merged with those from the files:
// - "off": none, and packages are ignored.
// - "shadow": none. Their matches are only recorded.
// - "assist": those of active packages. The others' matches are recorded, and shown as hints.
// - "authoritative": all. A shadow package still adds no probes.
// A case is used only if a playbook here defines its family, which is the kind of cause that it belongs to.
import type { Board } from "../../../coord/board.ts";
import type { Workspace } from "../../core/workspace/workspace.ts";
import { packageCopy } from "../../fixes/board-copy/package-copy.ts";
import type { Package, PackagedCase } from "../../knowledge/model/cases.ts";
import { readPlaybooks } from "./cache.ts";
import { findById, isFamily, type PlaybookCard, type Playbooks, type Probe } from "./playbooks.ts";
import { SOURCE_KINDS } from "./source-kinds.ts";

/** The playbooks from the files, plus the cards and probes of the merged packages. */
export interface Guidance extends Playbooks {
  /** The cards of packages that are not merged. Their matches are only recorded, for `package list`. */
  unmergedCards: PlaybookCard[];
  /** Whether matches of `unmergedCards` are also shown to the caller, as hints. */
  showsHints: boolean;
  /** A warning for each packaged case that is left out because no playbook here has its family. */
  packageWarnings: string[];
}

export async function readGuidance(workspace: Workspace): Promise<Guidance> {
  const playbooks = await readPlaybooks(workspace);
  const mode = workspace.config.settings["playbooks.packages"];
  const packages = mode === "off" ? [] : (packageCopy.read(workspace.board)?.all ?? []);
  const all = packages.flatMap((from) => from.cases.map((packaged) => ({ from, packaged })));
  const [known, unknown] = [true, false].map((wanted) =>
    all.filter(({ packaged }) => isFamily(playbooks, packaged.family) === wanted),
  ) as [typeof all, typeof all];
  const isMerged = ({ status }: Package): boolean =>
    mode === "authoritative" || (mode === "assist" && status === "active");
  const merged = known.filter(({ from }) => isMerged(from));

  const probes = merged.flatMap(({ from, packaged }) => probesOf(from, packaged));
  return {
    ...playbooks,
    cards: [...playbooks.cards, ...merged.map(({ from, packaged }) => cardOf(from, packaged))],
    probes: [...playbooks.probes, ...probes.filter(({ id }) => !findById(playbooks.probes, id))],
    unmergedCards: known
      .filter(({ from }) => !isMerged(from))
      .map(({ from, packaged }) => cardOf(from, packaged)),
    showsHints: mode === "assist",
    packageWarnings: unknown.map(
      ({ from, packaged }) =>
        `The package ${from.name} has the family ${packaged.family}, which no playbook here has.`,
    ),
  };
}

const sourceOf = ({ name }: Package, { caseId }: PackagedCase): string =>
  `case ${caseId} of the package ${name}`;

function probesOf(from: Package, packaged: PackagedCase): Probe[] {
  if (from.status === "shadow") return [];
  return packaged.snapshot.probes.map(({ id, kind, check }) => ({
    id,
    kind: SOURCE_KINDS.find((one) => one === kind) ?? "command",
    check,
    source: sourceOf(from, packaged),
  }));
}

function cardOf(from: Package, packaged: PackagedCase): PlaybookCard {
  const { title, signals, components, resolution, disconfirmations, fingerprint } = packaged.snapshot;
  return {
    id: `${from.name}.${packaged.caseId}`,
    family: packaged.family,
    title,
    ...signals,
    phrases: [...signals.phrases, ...packaged.phrases],
    affects_versions: {},
    fixed_in: {},
    components,
    checks: [],
    fixes: [resolution],
    disconfirmations,
    probes: probesOf(from, packaged).map(({ id }) => id),
    source: sourceOf(from, packaged),
    packaged: {
      package: from.name,
      isShadow: from.status === "shadow",
      // The case was approved on one source of evidence, which nothing else confirmed.
      isSingleClaim: packaged.path === "single_claim",
      fingerprint,
    },
  };
}

const SHADOW_MATCHES_MAX = 10_000;

export function recordShadowMatches(board: Board, cards: readonly PlaybookCard[], fingerprint: string): void {
  board.write(({ wallMs }) => {
    for (const { id, packaged } of cards) {
      board.run(
        `INSERT INTO shadow_matches VALUES (?, ?, ?, 1, ?)
         ON CONFLICT DO UPDATE SET times = times + 1, at = excluded.at`,
        ...[packaged?.package, id, fingerprint, wallMs],
      );
    }
    board.run(
      `DELETE FROM shadow_matches WHERE at <= (SELECT at FROM shadow_matches ORDER BY at DESC LIMIT 1 OFFSET ${SHADOW_MATCHES_MAX})`,
    );
  });
}

export interface ShadowMatch {
  card: string;
  fingerprint: string;
  times: number;
  atMs: number;
}

/** What the package's cards would have matched on this board, the latest first. */
export function shadowMatchesOf(board: Board, name: string): ShadowMatch[] {
  return board.all(
    "SELECT card, fingerprint, times, at AS atMs FROM shadow_matches WHERE package = ? ORDER BY at DESC",
    name,
  );
}
