// Finds the links of a graph that lie on cycles, in linear time. Nothing here recurses, since a chain of
// tasks can be deeper than the stack.

export type Graph<Node> = ReadonlyMap<Node, Iterable<Node>>;

/**
 * Returns a test of whether the link between two nodes lies on a cycle. It does if they are in one strongly
 * connected component, which Kosaraju's algorithm finds.
 */
export function cycleTest<Node>(graph: Graph<Node>): (from: Node, to: Node) => boolean {
  const reversed = new Map<Node, Node[]>([...graph.keys()].map((node) => [node, []]));
  for (const [from, targets] of graph) for (const to of targets) reversed.get(to)?.push(from);
  const components = new Map<Node, Node>();
  const seen = new Set<Node>();
  for (const root of postOrder(graph, graph.keys(), new Set()).reverse())
    for (const node of postOrder(reversed, [root], seen)) components.set(node, root);
  return (from, to) => components.get(from) === components.get(to);
}

/** Lists the nodes that `roots` lead to and that are not in `seen` yet, each after those that it leads to. */
function postOrder<Node>(graph: Graph<Node>, roots: Iterable<Node>, seen: Set<Node>): Node[] {
  const order: Node[] = [];
  const path: Node[] = [];
  const pending = [roots[Symbol.iterator]()];
  for (let targets = pending.at(-1); targets; targets = pending.at(-1)) {
    const next = targets.next();
    if (next.done) {
      pending.pop();
      order.push(...path.splice(-1));
    } else if (!seen.has(next.value)) {
      seen.add(next.value);
      path.push(next.value);
      pending.push((graph.get(next.value) ?? [])[Symbol.iterator]());
    }
  }
  return order;
}
