// The playbooks' components as a dependency graph, and how to find a component by name.
import { compileGlob, matchesPath } from "../../../coord/reservations/overlap.ts";
import { type Component, findById } from "./playbooks.ts";

type Edges = ReadonlyMap<string, readonly string[]>;

const NAME_CHARS_MAX = 253;
const NAME = /[\p{L}\p{N}](?:[\p{L}\p{N}._-]{0,251}[\p{L}\p{N}])?/gu;

/** Everything that the component depends on, directly or not, the nearest first. */
export function dependenciesOf(components: readonly Component[], id: string): string[] {
  return reachable(new Map(components.map((one) => [one.id, one.depends_on])), id);
}

export function dependentsOf(components: readonly Component[], id: string): string[] {
  const edges = new Map(components.map((one): [string, string[]] => [one.id, []]));
  for (const one of components) for (const need of one.depends_on) edges.get(need)?.push(one.id);
  return reachable(edges, id);
}

/** A breadth-first search: iterating over a Set also visits the items that are added on the way. */
function reachable(edges: Edges, start: string): string[] {
  const reached = new Set([start]);
  for (const id of reached) for (const next of edges.get(id) ?? []) reached.add(next);
  return [...reached].slice(1);
}

/**
 * Finds at least one cycle in every group of mutually dependent nodes, and no cycle twice. The depth-first
 * search has its own stack, because a long chain could overflow the call stack.
 */
export function cyclesIn(edges: Edges): string[][] {
  const [cycles, finished]: [string[][], Set<string>] = [[], new Set()];
  for (const start of edges.keys()) {
    const path = new Map<string, Iterator<string>>();
    const stack: string[] = [];
    const enter = (id: string): void => {
      if (finished.has(id)) return;
      path.set(id, new Set(edges.get(id)).values());
      stack.push(id);
    };
    enter(start);
    for (let id = stack.at(-1); id !== undefined; id = stack.at(-1)) {
      const next = path.get(id)?.next().value as string | undefined;
      if (next === undefined) {
        path.delete(id);
        finished.add(id);
        stack.pop();
      } else if (path.has(next)) cycles.push(stack.slice(stack.indexOf(next)));
      else enter(next);
    }
  }
  return cycles;
}

/** Looks a component up by its id, then by a schema that it owns, then by its `names` patterns. */
export function componentNamed(components: readonly Component[], name: string): Component | undefined {
  const owner = components.find(({ schemas }) =>
    schemas.some((schema) => schema.toLowerCase() === name.toLowerCase()),
  );
  return findById(components, name) ?? owner ?? componentsIn(components, name)[0];
}

/**
 * The components whose `names` patterns match a word in the text. Ids are not searched for, because they are
 * too often ordinary words.
 */
export function componentsIn(components: readonly Component[], text: string): Component[] {
  const lower = text.toLowerCase();
  const patterns = components
    .flatMap((component) => component.names.map((name) => ({ component, name: name.toLowerCase() })))
    .filter(({ name }) => name.split(/[*?]|\[.*?\]/).every((part) => lower.includes(part)));
  if (patterns.length === 0) return [];

  const found = new Set<Component>();
  // If several patterns match one word, the longest wins, as the most specific.
  const globs = patterns
    .sort((first, second) => second.name.length - first.name.length)
    .map(({ component, name }) => ({ component, glob: compileGlob(name) }));
  for (const word of new Set([lower.trim().slice(0, NAME_CHARS_MAX), ...(lower.match(NAME) ?? [])])) {
    const named = globs.find(({ glob }) => matchesPath([glob], word));
    if (named) found.add(named.component);
  }
  return [...found];
}
