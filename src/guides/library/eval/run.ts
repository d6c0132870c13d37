// Runs `library eval`. Each query goes to the search tool of a real MCP server, so that the results scored
// are the ones that an agent would get.
import { dirname } from "node:path";
import type { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { WaysignError } from "../../../core/errors.ts";
import { WANTS_JSON, withOwnServer } from "../../../core/system/own-server.ts";
import { type Progress, progressBar } from "../../../core/terminal/progress.ts";
import type { Workspace } from "../../../core/workspace/workspace.ts";
import { type EvalCase, readSuite } from "./cases.ts";
import { problemsOf, type ReturnedMatch } from "./score.ts";
import { type EvalEnvironment, withScratchLibrary } from "./scratch.ts";

export interface ScoredEvalCase {
  group: string;
  query: string;
  problems: string[];
}

interface SearchAnswer {
  mode: string;
  matches: ReturnedMatch[];
  warnings: string[];
}

export async function evaluate(
  workspace: Workspace,
  file: string,
  { keywordsOnly, progress }: { keywordsOnly: boolean; progress: Progress },
): Promise<{ labels: string | null; cases: ScoredEvalCase[]; warnings: string[] }> {
  const { labels = null, sources, cases } = readSuite(file);
  const naming = { folder: dirname(file), redact: workspace.redact };
  const overrides = { WAYSIGN_LIBRARY_COUNTS: "false", ...(keywordsOnly && { WAYSIGN_PROVIDERS: "false" }) };
  const warnings = new Set<string>();

  async function scoreAll(client: Client): Promise<ScoredEvalCase[]> {
    const scored: ScoredEvalCase[] = [];
    for (const one of cases) {
      progress(`Asking ${progressBar(scored.length, cases.length)}`);
      const answer = await search(client, one);
      for (const warning of answer.warnings) warnings.add(warning);
      const problems = problemsOf(one, answer.matches, naming);
      scored.push({ group: one.group ?? "other", query: one.query, problems });
    }
    return scored;
  }
  function scoreAt({ cwd, env }: EvalEnvironment): Promise<ScoredEvalCase[]> {
    const set = Object.entries(env).flatMap(([name, value]) => (value === undefined ? [] : [[name, value]]));
    return withOwnServer({ cwd, env: Object.fromEntries(set) }, scoreAll);
  }

  const { cwd, env } = workspace.caller;
  const scored = await (sources
    ? withScratchLibrary(workspace, { file, sources, overrides, progress }, scoreAt)
    : scoreAt({ cwd, env: { ...env, ...overrides } }));
  return { labels, cases: scored, warnings: [...warnings] };
}

/**
 * Throws if the search ran without the knowledge base. Its empty result would otherwise pass a case that
 * expects no answer.
 */
async function search(client: Client, { query, namespace }: EvalCase): Promise<SearchAnswer> {
  const call = { name: "search", arguments: { query, namespace }, _meta: { [WANTS_JSON]: true } };
  const { structuredContent, content } = await client.callTool(call);
  const answer = structuredContent as SearchAnswer | undefined;
  if (answer?.mode === "full") return answer;
  throw new WaysignError("knowledge_unavailable", {
    message: `A search failed: ${answer?.warnings[0] ?? (content as { text: string }[])[0]?.text}`,
    next: "Nothing was scored.",
  });
}
