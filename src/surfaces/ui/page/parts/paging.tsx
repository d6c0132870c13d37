// Pagination for lists.
import type { ComponentChildren, JSX } from "preact";
import { useRef, useState } from "preact/hooks";
import { useLocation } from "preact-iso/router";
import { PAGE } from "../../limits.ts";
import { useQuery } from "../data/hooks.ts";
import { Empty, Table } from "./layout.tsx";

export interface Paging {
  offset: number;
  limit: number;
  turnTo(offset: number): void;
}

/** Paging for a view's main list. The page number is kept in the address. */
export function useAddressedPaging(): Paging {
  const { query, go } = useQuery();
  const page = Math.max(1, Number.parseInt(query.page ?? "", 10) || 1);
  return {
    offset: (page - 1) * PAGE.rows,
    limit: PAGE.rows,
    turnTo: (offset) => go({ page: offset / PAGE.rows + 1 }),
  };
}

/** A number that is kept in `history.state`, so that Back restores it and a new address starts at 0. */
export function useRemembered(name: string): [number, (value: number) => void] {
  // Subscribing to the location redraws the list after Back or Forward.
  useLocation();
  const [, setChanges] = useState(0);
  const all = (): Record<string, number> | null => history.state;
  function remember(value: number): void {
    history.replaceState({ ...all(), [name]: value }, "");
    setChanges((changes) => changes + 1);
  }
  return [all()?.[name] ?? 0, remember];
}

interface PagerProps {
  of: string;
  paging: Paging;
  /** The total number of items, or if that is unknown, whether there are more. */
  extent: number | boolean;
}

export function Pager({ of, paging: { offset, limit, turnTo }, extent }: PagerProps): JSX.Element | null {
  const pager = useRef<HTMLElement>(null);
  const isCounted = typeof extent === "number";
  const hasMore = isCounted ? offset + limit < extent : extent;
  if (offset === 0 && !hasMore) return null;

  function turn(rows: number): void {
    turnTo(offset + rows);
    // Scroll back to the top of the list, where the new page starts.
    const list = pager.current?.parentElement;
    if (list && list.getBoundingClientRect().top < 0) list.scrollIntoView();
  }
  const steps = [
    { name: "Previous", sign: "‹", rows: -limit, isOpen: offset > 0 },
    { name: "Next", sign: "›", rows: limit, isOpen: hasMore },
  ];
  return (
    <nav ref={pager} class="pager" aria-label={`Pages of ${of}`}>
      <span class="note" aria-live="polite">
        Page {offset / limit + 1}
        {isCounted && ` of ${Math.max(1, Math.ceil(extent / limit))}`}
      </span>
      {steps.map(({ name, sign, rows, isOpen }) => (
        <button
          key={name}
          type="button"
          class="small"
          aria-label={name}
          aria-disabled={!isOpen}
          onClick={() => isOpen && turn(rows)}
        >
          {sign}
        </button>
      ))}
    </nav>
  );
}

interface PagedProps<Item> {
  /** The list's name, for the pager's label and as the key of its offset. It must be unique in its view. */
  of: string;
  items: readonly Item[];
  limit?: number;
  children(shown: Item[]): ComponentChildren;
}

/**
 * Pages through a list that is already loaded. If the list shrinks past the current page, the last one is
 * shown.
 */
export function Paged<Item>({ of, items, limit = PAGE.rows, children }: PagedProps<Item>): JSX.Element {
  const [wanted, turnTo] = useRemembered(of);
  const lastOffset = Math.max(0, Math.ceil(items.length / limit) - 1) * limit;
  const offset = Math.min(wanted, lastOffset);
  return (
    <>
      {children(items.slice(offset, offset + limit))}
      <Pager of={of} paging={{ offset, limit, turnTo }} extent={items.length} />
    </>
  );
}

interface MainListProps extends Omit<PagerProps, "paging"> {
  columns: string[];
  rows: ComponentChildren[][];
  /** What to show when the list is empty. */
  children: ComponentChildren;
}

/** A view's main table, for rows that the server pages. The page number comes from the address. */
export function MainList({ of, extent, columns, rows, children }: MainListProps): JSX.Element {
  const paging = useAddressedPaging();
  const { hrefWith } = useQuery();
  const pastTheEnd = (
    <Empty title="The list ends before this page.">
      Go to <a href={hrefWith({})}>its first page</a>.
    </Empty>
  );
  if (rows.length === 0) return <div class="panel">{paging.offset > 0 ? pastTheEnd : children}</div>;
  return (
    <div class="panel">
      <Table columns={columns} rows={rows} />
      <Pager of={of} paging={paging} extent={extent} />
    </div>
  );
}
