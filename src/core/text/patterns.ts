/** One pattern from alternatives that are easier to read and to explain one by one. */
export function anyOf(alternatives: RegExp[], flags = ""): RegExp {
  return new RegExp(alternatives.map(({ source }) => source).join("|"), flags);
}
