// The constants on which the hook, the plugins and the entries that `init` writes must agree.

/**
 * The timeout that hosts are given for the hook. The hook normally ends well before it, so it matters only on
 * a machine that has all but stopped.
 */
export const HOST_TIMEOUT_MS = 10_000;

/** A reply that says nothing, and that every host accepts. */
export const EMPTY_REPLY = "{}";

/** With this flag a program acts only where `init` or `on` was run. */
export const IF_ON = "--if-on";

/**
 * The notice for when the hook's program cannot be run. The line in the host's settings prints it, or the
 * plugin.
 */
export const CANNOT_START =
  "waysign cannot start, so it does nothing in this session. Tell your user to install it and run waysign init, or to remove its hooks.";

/** The argument before a host's name that makes `waysign-hook` a waiter, which wakes an idle session for mail. */
export const WAIT = "wait";

/** A waiter ends after this long, which is also how long an idle agent stays live. */
export const WAITER_MS_MAX = 24 * 60 * 60_000;

/** The argument that git's pre-commit hook gives `waysign-hook`, in place of a host's name. */
export const PRE_COMMIT = "pre-commit";

/** The argument before a host's name that makes `waysign-hook` a resident, which answers a plugin line by line. */
export const SERVE = "serve";

/** The argument before a host's name by which a plugin has its payload's `fault` logged, for `doctor`. */
export const RESIDENT_FAILED = "resident-failed";

export type ResidentFault = "hung" | "gone";

/** The MCP tool that answers hooks. The server does not list it, so no model can call it. */
export const HOOK_TOOL = "hook";

/** With this flag the program also checks that its session's MCP server is there to answer the tool hooks. */
export const CHECK_SERVER = "--check-server";

/** The argument before a host's process, as JSON, that has `waysign-hook` make only that check. */
export const SERVER_ENDED = "server-ended";

/**
 * How long a host waits for a resident. A hung one costs this at each call until it is noticed, so it is shorter
 * than the program's timeout, which has to allow for Node's start on a busy machine.
 */
export const RESIDENT_TIMEOUT_MS = 5000;
