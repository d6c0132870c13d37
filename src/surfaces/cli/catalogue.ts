import type { CliCommand } from "./command.ts";
import type { Job } from "./topics.ts";

export interface CommandGroup {
  title: Job;
  /** The first word of each of its commands, so that a call loads no other group. */
  words: readonly string[];
  /** Agents call these all day, and each has little to do. */
  isBrief?: boolean;
  load(): Promise<{ commands: CliCommand[] }>;
}

export const GROUPS: readonly CommandGroup[] = [
  { title: "Connect your agents:", words: ["init"], load: () => import("./commands/install/init.ts") },
  { title: "Connect your agents:", words: ["doctor"], load: () => import("./commands/install/doctor.ts") },
  {
    title: "Connect your agents:",
    words: ["on", "off", "brief", "mute", "notices"],
    load: () => import("./commands/install/on-off.ts"),
  },
  { title: "Connect your agents:", words: ["mcp"], load: () => import("./commands/mcp.ts") },
  {
    title: "Connect your agents:",
    words: ["uninstall"],
    load: () => import("./commands/install/uninstall.ts"),
  },
  {
    title: "Share the work:",
    words: ["status"],
    isBrief: true,
    load: () => import("./commands/work/status.ts"),
  },
  { title: "Share the work:", words: ["ui", "timeline"], load: () => import("./commands/ui.ts") },
  {
    title: "Share the work:",
    words: ["claim", "done", "release"],
    isBrief: true,
    load: () => import("./commands/work/claims.ts"),
  },
  { title: "Share the work:", words: ["task"], load: () => import("./commands/work/tasks.ts") },
  {
    title: "Keep in touch:",
    words: ["post", "send", "inbox", "reserve", "unreserve", "conflicts", "register", "heartbeat", "leave"],
    isBrief: true,
    load: () => import("./commands/work/agents.ts"),
  },
  { title: "Fix it once:", words: ["run"], load: () => import("./commands/recall/run.ts") },
  {
    title: "Fix it once:",
    words: ["recall", "search", "explain"],
    load: () => import("./commands/recall/recall.ts"),
  },
  {
    title: "Fix it once:",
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
  { title: "Fix it once:", words: ["tail"], load: () => import("./commands/fixes/tail.ts") },
  { title: "Fix it once:", words: ["replay"], load: () => import("./commands/recall/replay.ts") },
  {
    title: "Write it down:",
    words: ["pitfall", "consolidate", "rules"],
    load: () => import("./commands/guides/pitfalls.ts"),
  },
  { title: "Write it down:", words: ["markdown"], load: () => import("./commands/fixes/markdown.ts") },
  { title: "Write it down:", words: ["library", "ask"], load: () => import("./commands/guides/library.ts") },
  { title: "Find the cause:", words: ["playbook"], load: () => import("./commands/guides/playbooks.ts") },
  {
    title: "Find the cause:",
    words: ["investigate", "evidence", "verdict", "case", "package"],
    load: () => import("./commands/guides/investigations.ts"),
  },
  {
    title: "Share it with a team:",
    words: ["team", "token"],
    load: () => import("./commands/install/team.ts"),
  },
  { title: "Share it with a team:", words: ["serve"], load: () => import("./commands/serve.ts") },
  {
    title: "Look after it:",
    words: ["forget", "prune", "retention", "audit", "repair"],
    load: () => import("./commands/fixes/upkeep.ts"),
  },
  {
    title: "Look after it:",
    words: ["sync", "db", "daemon", "project"],
    load: () => import("./commands/stores.ts"),
  },
  {
    title: "Look after it:",
    words: ["config", "version"],
    load: () => import("./commands/install/config.ts"),
  },
  { title: "Look after it:", words: ["demo"], load: () => import("./commands/demo.ts") },
  { title: "Look after it:", words: ["completion"], load: () => import("./commands/completion.ts") },
];

/** Commands that only hold others. */
export const TOPIC_SUMMARIES: Record<string, string> = {
  task: "Add, import, list, change and export tasks.",
  pitfall: "Keep lessons as Markdown files that people review.",
  rules: "Give a few lessons to every agent, as standing rules.",
  markdown: "Import and export ERRORS.md, the format of errkb.",
  library: "Keep sources and conversations, to be found as evidence.",
  playbook: "Check and consult curated diagnoses, and the component graph.",
  case: "Review finished investigations, so that they count as past cases.",
  package: "Let approved cases match as cards do.",
  team: "Join a team's knowledge base.",
  token: "Make, list and revoke tokens for the service.",
  db: "Inspect, migrate, back up and restore the stores.",
  daemon: "Inspect or end the background process that syncs.",
  project: "Join two projects.",
};
