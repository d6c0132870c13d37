/** Two fingerprints that a person has declared one failure, in sorted order. */
export type Link = [string, string];

export const linkOf = (first: string, second: string): Link =>
  first < second ? [first, second] : [second, first];

/** The fingerprint itself, then all that links lead to from it. */
export function linkedWith(links: readonly Link[], fingerprint: string): string[] {
  const group = new Set([fingerprint]);
  for (const member of group) {
    for (const link of links) if (link.includes(member)) group.add(link[0]).add(link[1]);
  }
  return [...group];
}
