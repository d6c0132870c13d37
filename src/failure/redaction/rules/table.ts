import { BY_COMMAND } from "./commands.ts";
import { BY_CONTEXT } from "./contexts.ts";
import { PERSONAL } from "./personal.ts";
import type { Rule } from "./rule.ts";
import { BY_SHAPE } from "./shapes.ts";

/** Every pattern takes linear time: it starts at a literal or at the start of a word, or has a bounded reach. */
export const RULES: readonly Rule[] = [...BY_SHAPE, ...BY_CONTEXT, ...BY_COMMAND, ...PERSONAL];
