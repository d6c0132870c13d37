import { hintsIn } from "../hints.ts";
import { findListedSecrets } from "../layouts/lists.ts";
import type { Span } from "../masks.ts";
import { SECRET_NAME_HINTS } from "../names.ts";
import { BY_COMMAND } from "./commands.ts";
import { BY_CONTEXT } from "./contexts.ts";
import { PERSONAL } from "./personal.ts";
import { onlyWith, type Rule } from "./rule.ts";
import { BY_SHAPE } from "./tokens.ts";

/** A flag as an item of a list, or an item that is a variable or the name of a header. */
const MAY_LIST_ARGUMENTS =
  /(?:["']|, |- )(?:--?[A-Za-z]|[A-Z_]{2,80}=|(?:[Aa]uthorization|[Cc]ookie|rabbitmqctl|redis-cli)\\?["'])/;

const IN_LISTS = onlyWith(MAY_LIST_ARGUMENTS, {
  hints: [...SECRET_NAME_HINTS, "cookie", "'-", '"-', ", -", "- -", "rabbitmqctl"],
  find: (text) => findListedSecrets(text, (line) => findByRules(BY_COMMAND, line)),
});

/** Every pattern takes linear time: it starts at a literal or at the start of a word, or has a bounded reach. */
export const RULES: readonly Rule[] = [...BY_SHAPE, ...BY_CONTEXT, ...BY_COMMAND, IN_LISTS, ...PERSONAL];

export function findByRules(rules: readonly Rule[], text: string): Span[] {
  const isInText = hintsIn(text);
  return rules.filter(({ hints }) => hints.some(isInText)).flatMap((rule) => rule.find(text));
}
