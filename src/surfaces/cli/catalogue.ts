// Where each command is defined. A call loads only the file that has its command, so a new first word must be
// listed here.
import type { CliCommand } from "./command.ts";
import type { Topic } from "./topics.ts";

export interface CommandGroup {
  topic: Topic;
  /** The first word of each of its commands. */
  words: readonly string[];
  /** Its commands end within milliseconds, so V8's optimising compilers are turned off for them. */
  isQuick?: boolean;
  load(): Promise<{ commands: CliCommand[] }>;
}

export const GROUPS: readonly CommandGroup[] = [
  { topic: "hosts", words: ["init"], load: () => import("./commands/install/init.ts") },
  { topic: "hosts", words: ["doctor"], load: () => import("./commands/install/doctor.ts") },
  { topic: "hosts", words: ["on", "off"], load: () => import("./commands/install/on-off.ts") },
  {
    topic: "hosts",
    words: ["brief", "mute", "notices"],
    load: () => import("./commands/recall/notices.ts"),
  },
  { topic: "hosts", words: ["mcp"], load: () => import("./commands/mcp.ts") },
  {
    topic: "hosts",
    words: ["uninstall"],
    load: () => import("./commands/install/uninstall.ts"),
  },
  {
    topic: "work",
    words: ["status"],
    isQuick: true,
    load: () => import("./commands/work/status.ts"),
  },
  { topic: "work", words: ["ui"], load: () => import("./commands/ui.ts") },
  { topic: "work", words: ["timeline", "worktrees"], load: () => import("./commands/work/history.ts") },
  { topic: "work", words: ["claim"], isQuick: true, load: () => import("./commands/work/claim.ts") },
  { topic: "work", words: ["done", "release"], isQuick: true, load: () => import("./commands/work/done.ts") },
  { topic: "work", words: ["assign"], isQuick: true, load: () => import("./commands/work/assign.ts") },
  { topic: "work", words: ["task"], load: () => import("./commands/work/tasks.ts") },
  {
    topic: "agents",
    words: ["post", "send", "inbox", "reserve", "unreserve", "conflicts", "register", "heartbeat", "leave"],
    isQuick: true,
    load: () => import("./commands/work/agents.ts"),
  },
  { topic: "fixes", words: ["run"], load: () => import("./commands/recall/run.ts") },
  {
    topic: "fixes",
    words: ["recall", "search", "explain"],
    load: () => import("./commands/recall/recall.ts"),
  },
  {
    topic: "fixes",
    words: [
      "fix",
      "feedback",
      "show",
      "list",
      "stats",
      "trend",
      "review",
      "approve",
      "reject",
      "link",
      "record",
    ],
    load: () => import("./commands/fixes/fixes.ts"),
  },
  { topic: "fixes", words: ["tail"], load: () => import("./commands/fixes/tail.ts") },
  { topic: "fixes", words: ["replay"], load: () => import("./commands/recall/replay.ts") },
  {
    topic: "notes",
    words: ["pitfall", "consolidate", "rules"],
    load: () => import("./commands/guides/pitfalls.ts"),
  },
  { topic: "notes", words: ["markdown"], load: () => import("./commands/fixes/markdown.ts") },
  { topic: "notes", words: ["library", "ask"], load: () => import("./commands/guides/library.ts") },
  { topic: "diagnosis", words: ["playbook"], load: () => import("./commands/guides/playbooks.ts") },
  {
    topic: "diagnosis",
    words: ["investigate", "evidence", "verdict", "case", "package"],
    load: () => import("./commands/guides/investigations.ts"),
  },
  {
    topic: "sharing",
    words: ["team", "token"],
    load: () => import("./commands/install/team.ts"),
  },
  { topic: "sharing", words: ["serve"], load: () => import("./commands/serve.ts") },
  {
    topic: "upkeep",
    words: ["forget", "prune", "retention", "audit", "repair"],
    load: () => import("./commands/fixes/upkeep.ts"),
  },
  {
    topic: "upkeep",
    words: ["sync", "db", "daemon", "project"],
    load: () => import("./commands/stores.ts"),
  },
  {
    topic: "upkeep",
    words: ["config", "version"],
    load: () => import("./commands/install/config.ts"),
  },
  { topic: "upkeep", words: ["demo"], load: () => import("./commands/demo.ts") },
  { topic: "upkeep", words: ["completion"], load: () => import("./commands/completion.ts") },
];

/**
 * The first words that are no commands themselves, and only lead to subcommands, as "task" does to "task
 * add".
 */
export const PARENT_SUMMARIES: Record<string, string> = {
  task: "Add, import, list, change and export tasks.",
  pitfall: "Write down what went wrong, in Markdown files that people review.",
  rules: "Make rules of a few pitfalls, which every agent reads at its start.",
  markdown: "Import and export failures and fixes as ERRORS.md, as the tool errkb keeps it.",
  library: "Keep notes, articles and conversations, for search to find.",
  playbook: "Add, check and look up playbooks: known causes, with what to check for each.",
  case: "Review finished investigations, so that they count as past cases.",
  package: "Bundle approved cases, so that they match as playbook cards do.",
  team: "Join a team's knowledge base.",
  token: "Make, list and revoke tokens for the service.",
  db: "Inspect, migrate, back up and restore the stores.",
  daemon: "Inspect or end the background process that syncs.",
  project: "Merge this repository's failures and fixes into another project.",
};
