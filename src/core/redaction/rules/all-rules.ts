import { hintsIn } from "../hints.ts";
import { findListedSecrets } from "../layouts/lists.ts";
import type { MaskSpan } from "../masks.ts";
import { SECRET_NAME_HINTS } from "../names.ts";
import { BY_COMMAND } from "./commands.ts";
import { BY_CONTEXT } from "./contexts.ts";
import { PERSONAL } from "./personal.ts";
import { onlyWith, type RedactionRule } from "./rule.ts";
import { BY_TOKEN_FORMAT } from "./tokens.ts";

/** A sign of a printed argument list: an item that is a flag, a variable or the name of a header. */
const MAY_LIST_ARGUMENTS =
  /(?:["']|, |- )(?:--?[A-Za-z]|[A-Z_]{2,80}=|(?:[Aa]uthorization|[Cc]ookie|rabbitmqctl|redis-cli)\\?["'])/;

const IN_LISTS = onlyWith(MAY_LIST_ARGUMENTS, {
  hints: [...SECRET_NAME_HINTS, "cookie", "'-", '"-', ", -", "- -", "rabbitmqctl"],
  find: (text) => findListedSecrets(text, (line) => findByRules(BY_COMMAND, line)),
});

/**
 * Every regex in these rules must take linear time, since any output is redacted. So each starts at a literal
 * or at the start of a word, or has a bounded length.
 */
export const RULES: readonly RedactionRule[] = [
  ...BY_TOKEN_FORMAT,
  ...BY_CONTEXT,
  ...BY_COMMAND,
  IN_LISTS,
  ...PERSONAL,
];

/** Runs the rules whose hints occur in the text. */
export function findByRules(rules: readonly RedactionRule[], text: string): MaskSpan[] {
  const isInText = hintsIn(text);
  return rules.filter(({ hints }) => hints.some(isInText)).flatMap((rule) => rule.find(text));
}
