// The hook's program begins as a shell script that starts Node on the same file, with flags that act only at its start.
// `#!/usr/bin/env -S` would do that too, but not with BusyBox, nor with a Node that has dropped a flag.

/** V8's, each with what puts it back. docs/decisions.md weighs the first. */
const V8_FLAGS = {
  "--no-rehash-snapshot": "--rehash-snapshot",
  // In megabytes. A usual call then ends before its first collection of garbage.
  "--min-semi-space-size=2": "--min-semi-space-size=0",
};
const FLAGS = [...Object.keys(V8_FLAGS), "--v8-pool-size=1"].join(" ");
/** Node's exit code. It has read no input by then. */
const BAD_OPTION = 9;

/** A launcher sets the two variables, and runs this with `.`. */
const NODE = `"\${waysign_node:-node}"`;
const SCRIPT = `"\${waysign_script:-$0}"`;
const STEPS = [
  `${NODE} ${FLAGS} ${SCRIPT} "$@"`,
  "code=$?",
  `[ $code = ${BAD_OPTION} ] || exit $code`,
  `exec ${NODE} ${SCRIPT} "$@"`,
];

/** To JavaScript its second line is a string and a comment. */
export const PREAMBLE = `#!/bin/sh\n":" //; ${STEPS.join("; ")}`;

export const USUAL_FLAGS = Object.values(V8_FLAGS).join(" ");
