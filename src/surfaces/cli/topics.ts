// How help and docs/commands.md arrange the commands. An example is what follows "waysign".

/** The commands that `waysign --help` shows. */
export const DAILY: readonly [example: string, purpose: string][] = [
  ["status", "See who is doing what"],
  ["ui", "See it all on a live page"],
  ['task add "Add refunds"', "Put work on the board"],
  ["claim --next", "Take a task that nobody else gets"],
  ["reserve 'src/pay/**'", "Tell the others to keep out"],
  ['send all "The schema is in"', "Mail the other agents"],
  ["inbox", "Read your mail"],
  ["conflicts", "See what would not merge"],
  ['done T-001 "Refunds work"', "Finish your task"],
  ["run -- npm test", "Get the known fix, if it fails"],
  ['search "cannot find module"', "Look up fixes and notes"],
  ['fix 3f9a1c0b7d2e "Run npm ci"', "Record what fixed a failure"],
];

/**
 * What `waysign help TOPIC` takes, with the most needed first. No topic may have the name of a command, since
 * `waysign help COMMAND` is that command's own help.
 */
export const TOPICS = {
  work: {
    title: "Share the work",
    about: "tasks, claims and status",
    example: "task import plan.md",
  },
  agents: {
    title: "Keep in touch",
    about: "posts, mail, reservations and conflicts",
    example: "reserve 'src/pay/**'",
  },
  fixes: {
    title: "Fix it once",
    about: "failures, fixes, votes and review",
    example: 'fix 3f9a1c0b7d2e "Run npm ci in each new worktree"',
  },
  notes: {
    title: "Write it down",
    about: "pitfalls, rules and the library",
    example: 'pitfall draft "Seeding hangs: truncate coupons first"',
  },
  diagnosis: {
    title: "Find the cause",
    about: "playbooks, investigations and cases",
    example: "playbook add starter",
  },
  hosts: {
    title: "Connect your agents",
    about: "init, doctor, notices and MCP",
    example: "init --dry-run",
  },
  sharing: {
    title: "Share it with a team",
    about: "joining, tokens and the service",
    example: "team join https://waysign.example",
  },
  upkeep: {
    title: "Look after it",
    about: "settings, sync, backups and forgetting",
    example: "db backup waysign.jsonl.gz",
  },
};

export type Topic = keyof typeof TOPICS;

export const TOPIC_NAMES = Object.keys(TOPICS) as Topic[];

export const isTopic = (word: string): word is Topic => Object.hasOwn(TOPICS, word);
