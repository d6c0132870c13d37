// Runs `library eval`. Each query goes to the search tool of a real MCP server, so that the results scored
// are the ones that an agent would get.
import { dirname } from "node:path";
import type { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { WaysignError } from "../../../core/errors.ts";
import { WANTS_JSON, withOwnServer } from "../../../core/system/own-server.ts";
import { type Progress, progressBar } from "../../../core/terminal/progress.ts";
import type { Workspace } from "../../../core/workspace/workspace.ts";
import { type Case, readSuite } from "./cases.ts";
import { problemsOf, type Returned } from "./score.ts";
import { type Place, withScratch } from "./scratch.ts";

export interface Scored {
  group: string;
  query: string;
  problems: string[];
}

interface Answer {
  mode: string;
  matches: Returned[];
  warnings: string[];
}

export async function evaluate(
  workspace: Workspace,
  file: string,
  { keywordsOnly, progress }: { keywordsOnly: boolean; progress: Progress },
): Promise<{ labels: string | null; cases: Scored[]; warnings: string[] }> {
  const { labels = null, sources, cases } = readSuite(file);
  const naming = { folder: dirname(file), redact: workspace.redact };
  const overrides = { WAYSIGN_LIBRARY_COUNTS: "false", ...(keywordsOnly && { WAYSIGN_PROVIDERS: "false" }) };
  const warnings = new Set<string>();

  async function scoreAll(client: Client): Promise<Scored[]> {
    const scored: Scored[] = [];
    for (const one of cases) {
      progress(`Asking ${progressBar(scored.length, cases.length)}`);
      const answer = await search(client, one);
      for (const warning of answer.warnings) warnings.add(warning);
      const problems = problemsOf(one, answer.matches, naming);
      scored.push({ group: one.group ?? "other", query: one.query, problems });
    }
    return scored;
  }
  function scoreAt({ cwd, env }: Place): Promise<Scored[]> {
    const set = Object.entries(env).flatMap(([name, value]) => (value === undefined ? [] : [[name, value]]));
    return withOwnServer({ cwd, env: Object.fromEntries(set) }, scoreAll);
  }

  const { cwd, env } = workspace.caller;
  const scored = await (sources
    ? withScratch(workspace, { file, sources, overrides, progress }, scoreAt)
    : scoreAt({ cwd, env: { ...env, ...overrides } }));
  return { labels, cases: scored, warnings: [...warnings] };
}

/**
 * Throws if the search ran without the knowledge base. Its empty result would otherwise pass a case that
 * expects no answer.
 */
async function search(client: Client, { query, namespace }: Case): Promise<Answer> {
  const call = { name: "search", arguments: { query, namespace }, _meta: { [WANTS_JSON]: true } };
  const { structuredContent, content } = await client.callTool(call);
  const answer = structuredContent as Answer | undefined;
  if (answer?.mode === "full") return answer;
  throw new WaysignError("knowledge_unavailable", {
    message: `A search failed: ${answer?.warnings[0] ?? (content as { text: string }[])[0]?.text}`,
    next: "Nothing was scored.",
  });
}
