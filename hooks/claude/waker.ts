import type { HostWaker } from "../event.ts";

/** A hook with `asyncRewake` runs on in the background. When it exits with 2, its stderr starts a turn. */
export const claude: HostWaker = {
  // Under `claude -p` and the SDK the variable has other values, and the host would wait for the hook.
  isInteractive: (_event, env) => env.CLAUDE_CODE_ENTRYPOINT === "cli",
  wake: (text) => ({ stderr: text, exitCode: 2 }),
};
