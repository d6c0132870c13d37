// Recognises what stands where a secret would, but is none. It stays readable, since it may explain the
// error.

import { anyOf } from "../text/patterns.ts";

/** A variable, a template, an earlier mask or a vault's address. */
const STANDS_FOR_A_VALUE = anyOf([
  // `$TOKEN`, `$1`, `$env:TOKEN`
  /^\$(?:[A-Z_][A-Z\d_]*|[a-z_]+(?:[A-Z][a-z]+)*|\d|env:\w+|[a-z]+(?:(?:->|\.)\w+)+)$/,
  // `${TOKEN}`, `$(cat file)`, `{{ token }}`, `%TOKEN%`, `%s`
  /^(?:\$\{[\w{!#]|\$\((?:[a-z<]|[A-Z_]+\)?$|$)|\{\{(?:$|[\s.a-z$-])|#\{[A-Za-z@]{2}|<%(?:$|[=\s])|%\(\w+\)|%\w+%$|%[sv]$|\{[A-Za-z_.]*\}?$|__[A-Z_]+__$|@[A-Z_]+@$)/,
  // `<token>`, `[FILTERED]`, `(sensitive value)`
  /^(?:<[A-Za-z/|][\w |-]*>|<[A-Za-z_-]+$|\[[A-Za-z_]+\]$|\((?:sensitive|known after|redacted|hidden))/,
  // `****`, `sk-...`, `xxxx`
  /^(?:[a-z]{2,8}[-_])?(?:[*.…•]+|x{3,}|X{3,})$|^x+$/,
  // References into a secret store.
  /^(?:arn:aws[\w-]*:|op:\/\/|vault:|!(?:Ref|Sub|GetAtt|ImportValue|vault|secret)$|@Microsoft\.KeyVault\()/,
]);

/**
 * What a manual tells its reader to replace, such as `your-api-key`. `changeme` is not among them, because
 * people do use it as their password.
 */
const TO_BE_FILLED_IN =
  /^(?:[a-z]{2,4}[-_])?(?:(?:your|insert|enter|paste)[-_ ]?(?:[a-z]+[-_ ]){0,4}(?:password|token|secret|key)(?:[-_ ]?here)?|(?:[a-z]+[-_ ]){1,4}goes[-_ ]here|replace[-_ ]?me|redacted|placeholder|todo)$/i;

/** Words that follow a secret's name in messages and source code: `token: expired`, `password: str`. */
const ORDINARY_WORD =
  /^(?:true|false|yes|no|on|off|null|nil|none|undefined|unset|empty|missing|required|optional|invalid|expired|revoked|incorrect|wrong|denied|failed|passed|skipped|enabled|disabled|error|unknown|not|ok|set|str|string|number|int|bool|boolean|any|bytes|text|await|new|include|omit|same-origin|read|write|inherit|bearer|basic|password|token|secret|is|was|has|does|must|should|cannot|can|too|the|this|field|value|unbound|parameter|command|permission)[.!]?$/i;

export function isPlaceholder(value: string): boolean {
  return value === "" || standsForAValue(value) || ORDINARY_WORD.test(value);
}

export function standsForAValue(value: string): boolean {
  return STANDS_FOR_A_VALUE.test(value) || TO_BE_FILLED_IN.test(value);
}
