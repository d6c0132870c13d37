// What holds between any host and the hook.

/** The hook ends by itself well before this. It is for a machine that has all but stopped. */
export const HOST_TIMEOUT_MS = 10_000;

/** A reply that says nothing, and that every host accepts. */
export const NO_NEWS = "{}";

/** With this flag a program acts only where `init` or `on` was run. */
export const IF_ON = "--if-on";

/** Said by a host's own settings, or by a plugin, since the hook cannot. */
export const CANNOT_START =
  "waysign cannot start, so it does nothing in this session. Tell your user to install it and run waysign init, or to remove its hooks.";

/** In place of a host's name: the caller is git. */
export const PRE_COMMIT = "pre-commit";
