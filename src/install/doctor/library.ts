// Checks the library's files. On request it also runs one real search, to test the configured providers.
import type { Progress } from "../../core/terminal/progress.ts";
import { plural } from "../../core/text/text.ts";
import { addressOf, knowledgeLocationOf } from "../../core/workspace/knowledge-location.ts";
import type { Workspace } from "../../core/workspace/workspace.ts";
import { readCatalogue } from "../../guides/library/catalogue.ts";
import { unboundWarning } from "../../guides/library/indexing/refresh.ts";
import { Library } from "../../guides/library/library.ts";
import { modelSetting } from "../../guides/library/providers/provider.ts";
import { type LibrarySearchOutcome, searchLibrary } from "../../guides/library/search/find.ts";
import { connect } from "../../knowledge/connect.ts";
import { type CheckResult, type DoctorCheck, degraded, failed, note, ok, runCheck } from "./check.ts";

export interface TrialSearch {
  /**
   * Defaults to the title of a team-visible card. The knowledge base sees the query, so it must not be
   * private.
   */
  query?: string;
  requires: SearchStage[];
}

type SearchStage = "embeddings" | "judge";

const STAGES: readonly SearchStage[] = ["embeddings", "judge"];
const MATCHES_MAX = 3;

/** Returns no checks if there is no library and no search was asked for. */
export async function checkLibrary(
  workspace: Workspace,
  trial: TrialSearch,
  progress: Progress,
): Promise<DoctorCheck[]> {
  const library = new Library(workspace);
  const files = library.hasDocuments
    ? [await runCheck("library", "degraded", () => checkFiles(library, progress))]
    : [];
  if (trial.query === undefined && trial.requires.length === 0) return files;

  let found: LibrarySearchOutcome | undefined;
  const search = await runCheck("search", "failed", async () => {
    found = await trySearch(library, trial, progress);
    return checkSearch(found);
  });
  const stages = STAGES.filter((stage) => library.providers[stage] || trial.requires.includes(stage));
  const stageChecks = stages.map((stage) => ({
    name: stage,
    ...checkStage(library, stage, found, trial.requires.includes(stage) ? failed : degraded),
  }));
  return [...files, search, ...stageChecks];
}

async function checkFiles(library: Library, progress: Progress): Promise<CheckResult> {
  const { workspace, folder } = library;
  const catalogue = await readCatalogue(library, progress);
  const { documents, problems, warnings } = catalogue;
  const [problem, address] = [problems[0], addressOf(workspace, knowledgeLocationOf(workspace))];
  const counted = `${plural(documents.length, "file")} in ${folder}`;
  if (warnings[0]) return degraded(counted, warnings[0]);
  if (problem)
    return degraded(
      `${problem.path} is left out. ${problem.message}`,
      "`waysign library list` names all such files.",
    );
  const keptBack = unboundWarning(library, address, catalogue);
  return keptBack ? note(counted, keptBack) : ok(counted);
}

async function trySearch(
  library: Library,
  { query }: TrialSearch,
  progress: Progress,
): Promise<LibrarySearchOutcome> {
  const { namespaces } = library.view(undefined, false);
  const { documents } = await readCatalogue(library);
  const title = documents.find(
    ({ kind, namespace, visibility }) =>
      kind === "card" && visibility === "team" && namespaces.includes(namespace),
  )?.title;
  const connection = await connect(library.workspace, progress);
  const access = { library, connection, index: connection.knowledge, isRemote: false, progress };
  const request = { text: library.redact(query ?? title ?? "waysign"), limit: MATCHES_MAX, counts: false };
  return searchLibrary(access, request).finally(() => connection.knowledge.close());
}

function checkSearch({ results: candidates, sources }: LibrarySearchOutcome): CheckResult {
  const [first] = candidates;
  if (first) return ok(`It found ${plural(candidates.length, "section")}, first in ${first.head.source}`);
  return sources.library
    ? note("It works, and found nothing.", "Try --query with words from one of your sources.")
    : note("No source is in view.", "Save one with `waysign library add`.");
}

function checkStage(
  library: Library,
  stage: SearchStage,
  found: LibrarySearchOutcome | undefined,
  bad: typeof failed,
): CheckResult {
  const [provider, status] = [library.providers[stage], found?.sources[stage]];
  if (!provider)
    return bad(
      "No model is named, or providers are off.",
      `Set \`providers.url\` and \`${modelSetting(stage)}\`.`,
    );
  if (status === "ok") return ok(`${provider.model} answered in the real search.`);
  if (status === "failed" || status === "partial")
    return bad(`It ${status === "failed" ? "failed" : "did only a part"}.`, found?.warnings.join(" ") ?? "");
  return bad(
    "The search gave it nothing to do, so it is untried.",
    "Try --query with words from one of your sources.",
  );
}
