/**
 * Joins patterns into one that matches any of them, so that each can stand on its own line with its comment.
 */
export function anyOf(alternatives: RegExp[], flags = ""): RegExp {
  return new RegExp(alternatives.map(({ source }) => source).join("|"), flags);
}
