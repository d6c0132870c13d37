// Draws the playbooks' components and their dependencies as an SVG graph, laid out by dagre.
import { Graph as Layout, layout } from "@dagrejs/dagre";
import type { JSX } from "preact";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { useLocation } from "preact-iso/router";
import { clip } from "../../../../../core/text/text.ts";
import { dependenciesOf, dependentsOf } from "../../../../../guides/playbooks/graph.ts";
import type { Component } from "../../../../../guides/playbooks/playbooks.ts";
import { hrefOf } from "../../data/links.ts";

interface Point {
  x: number;
  y: number;
}

/** The most components that are drawn. Laying out more takes seconds, and the result is unreadable. */
const DRAWN_MAX = 80;
const NAME_CHARS_MAX = 26;
/** The graph shrinks to fit its panel down to this scale, and scrolls beyond that. */
const LEGIBLE_SCALE = 0.75;
const BOX = { charWidth: 7.4, padding: 26, height: 44 };

export function Graph({
  components,
  current,
}: {
  components: Component[];
  current: string | undefined;
}): JSX.Element {
  const related = current
    ? [current, ...dependenciesOf(components, current), ...dependentsOf(components, current)]
    : undefined;
  const isWhole = components.length <= DRAWN_MAX;
  const ids = (isWhole || !related ? components.map(({ id }) => id) : related).slice(0, DRAWN_MAX);
  const { width, height, boxes, arrows } = useMemo(
    () => layOut(components.filter(({ id }) => ids.includes(id))),
    [components, ids.join()],
  );
  const isUnrelated = (...some: string[]): boolean =>
    related !== undefined && !some.every((id) => related.includes(id));

  const { route } = useLocation();
  /**
   * Navigates by hand, because the router ignores links in SVG and the browser would reload the whole page.
   */
  function follow(event: MouseEvent, id: string): void {
    if (event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    route(hrefOf.component(id));
  }
  const frame = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    frame.current
      ?.querySelector("[aria-current=true]")
      ?.scrollIntoView({ block: "nearest", inline: "center" });
  }, [current]);

  return (
    <div ref={frame} class="graph">
      {!isWhole && (
        <label class="row note">
          {ids.length} of {components.length} are drawn. See the neighbours of
          <select
            value={current ?? ""}
            onChange={({ currentTarget }) => route(hrefOf.component(currentTarget.value))}
          >
            <option value="">a component</option>
            {components.map(({ id }) => (
              <option key={id}>{id}</option>
            ))}
          </select>
        </label>
      )}
      <svg
        viewBox={`0 0 ${width} ${height}`}
        width={width}
        height={height}
        style={{ minWidth: `${width * LEGIBLE_SCALE}px` }}
        aria-label="The component graph"
      >
        <marker id="arrow" viewBox="0 0 8 8" refX="8" refY="4" markerWidth="7" markerHeight="7" orient="auto">
          <path d="M0 0 8 4 0 8z" />
        </marker>
        {arrows.map(({ from, to, points }) => (
          <path
            key={`${from} ${to}`}
            class={isUnrelated(from, to) ? "edge faint" : "edge"}
            d={curveThrough(points)}
            marker-end="url(#arrow)"
          />
        ))}
        {boxes.map(({ id, layer, x, y, width: boxWidth }) => (
          <a
            key={id}
            href={hrefOf.component(id)}
            onClick={(event) => follow(event, id)}
            aria-current={id === current}
            class={isUnrelated(id) ? "faint" : undefined}
          >
            <rect x={x - boxWidth / 2} y={y - BOX.height / 2} width={boxWidth} height={BOX.height} rx="8" />
            <text x={x} y={layer ? y - 2 : y + 4}>
              {clip(id, NAME_CHARS_MAX)}
            </text>
            <text x={x} y={y + 13} class="layer">
              {clip(layer ?? "", NAME_CHARS_MAX)}
            </text>
          </a>
        ))}
      </svg>
    </div>
  );
}

function layOut(components: readonly Component[]) {
  const graph = new Layout().setGraph({ nodesep: 18, ranksep: 40, marginx: 4, marginy: 4 });
  // Nodes are keyed by index, because an id such as "constructor" would clash with an object's own
  // properties.
  const keys = new Map(components.map(({ id }, index) => [id, String(index)]));
  const keyOf = (id: string): string => keys.get(id) ?? "";
  const links = components.flatMap(({ id, depends_on: needs }) =>
    needs.filter((need) => keys.has(need)).map((need) => ({ from: id, to: need })),
  );
  for (const { id, layer = "" } of components) {
    const chars = Math.min(NAME_CHARS_MAX, Math.max(id.length, layer.length));
    graph.setNode(keyOf(id), { width: chars * BOX.charWidth + BOX.padding, height: BOX.height });
  }
  for (const { from, to } of links) graph.setEdge(keyOf(from), keyOf(to), {});
  layout(graph);
  return {
    ...(graph.graph() as { width: number; height: number }),
    boxes: components.map(({ id, layer }) => ({
      id,
      layer,
      ...(graph.node(keyOf(id)) as Point & { width: number }),
    })),
    arrows: links.map((link) => ({
      ...link,
      ...(graph.edge(keyOf(link.from), keyOf(link.to)) as { points: Point[] }),
    })),
  };
}

/**
 * Returns a smooth SVG path. Each inner point is a curve's control point, and curves join halfway between
 * them.
 */
function curveThrough([start, ...rest]: readonly Point[]): string {
  const bends = rest.slice(0, -1).map((bend, index) => {
    const next = rest[index + 1] ?? bend;
    const share = index === rest.length - 2 ? 1 : 0.5;
    return `Q${bend.x} ${bend.y} ${bend.x + (next.x - bend.x) * share} ${bend.y + (next.y - bend.y) * share}`;
  });
  return `M${start?.x} ${start?.y}${bends.join("")}`;
}
