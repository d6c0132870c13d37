// How help and the reference arrange the commands. An example is what follows "waysign".

export const DAILY: readonly [example: string, purpose: string][] = [
  ["status", "See who is doing what"],
  ["ui", "See it all on a live page"],
  ['task add "Add refunds"', "Put work on the board"],
  ["claim --next", "Take a task that nobody else gets"],
  ["run -- npm test", "Get the known fix, if it fails"],
  ['search "cannot find module"', "Look up fixes and notes"],
  ['send all "The schema is in"', "Tell the other agents"],
  ["conflicts", "See what would not merge"],
  ['done T-001 "Refunds work"', "Finish your task"],
];

/** In the order shown: what is needed most often comes first. */
export const JOB_EXAMPLES = {
  "Share the work:": "task import plan.md",
  "Keep in touch:": "reserve 'src/pay/**'",
  "Fix it once:": 'fix 3f9a1c0b7d2e "Run npm ci in each new worktree"',
  "Write it down:": 'pitfall draft "Seeding hangs: truncate coupons first"',
  "Find the cause:": "playbook add starter",
  "Connect your agents:": "init --dry-run",
  "Share it with a team:": "team join https://waysign.example",
  "Look after it:": "db backup waysign.jsonl.gz",
};

export type Job = keyof typeof JOB_EXAMPLES;

export const JOBS = Object.keys(JOB_EXAMPLES) as Job[];
