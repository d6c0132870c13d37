// The layout components that views are built from: the view itself, panels, tabs, tables and empty states.
import type { ComponentChildren, JSX } from "preact";
import { useEffect, useId } from "preact/hooks";
import { useQuery } from "../data/hooks.ts";

interface TitledProps {
  title: string;
  /** Secondary text, shown beside or under the title. */
  note?: ComponentChildren;
  actions?: ComponentChildren;
  children: ComponentChildren;
}

export function View({ title, note, actions, children }: TitledProps): JSX.Element {
  useEffect(() => {
    document.title = `${title} · waysign`;
  }, [title]);
  return (
    <div class="view">
      <div class="view-head">
        <div>
          <h1>{title}</h1>
          {note && <div class="note">{note}</div>}
        </div>
        {actions && <div class="row">{actions}</div>}
      </div>
      {children}
    </div>
  );
}

export function Panel({ title, note, actions, children }: TitledProps): JSX.Element {
  const id = useId();
  return (
    <section class="panel" aria-labelledby={id}>
      <div class="panel-head">
        <h2 id={id}>{title}</h2>
        <span class="note">{note}</span>
        {actions}
      </div>
      {children}
    </section>
  );
}

/** An empty state: it says what is missing, and what to do about it. */
export function Empty({ title, children }: Pick<TitledProps, "title" | "children">): JSX.Element {
  return (
    <div class="empty">
      <strong>{title}</strong>
      <p>{children}</p>
    </div>
  );
}

interface TabsProps {
  label: string;
  /** The query parameter that holds the selected tab. */
  parameter: string;
  /** Each tab's label, by the parameter's value. */
  names: Record<string, string>;
  current: string;
}

export function Tabs({ label, parameter, names, current }: TabsProps): JSX.Element {
  const { hrefWith } = useQuery();
  return (
    <nav class="tabs" aria-label={label}>
      {Object.entries(names).map(([value, name]) => (
        <a
          key={value}
          href={hrefWith({ [parameter]: value })}
          aria-current={value === current ? "true" : undefined}
        >
          {name}
        </a>
      ))}
    </nav>
  );
}

/** Returns the tab that the address names, or `fallback` if it names none that exists. */
export function selectedTab<Value extends string>(
  names: Record<Value, string>,
  named: string | undefined,
  fallback: NoInfer<Value>,
): Value {
  return named !== undefined && Object.hasOwn(names, named) ? (named as Value) : fallback;
}

/** On a narrow screen, each row becomes a block with its columns' names. */
export function Table({ columns, rows }: { columns: string[]; rows: ComponentChildren[][] }): JSX.Element {
  return (
    <table class="table">
      <thead>
        <tr>
          {columns.map((column) => (
            <th key={column} scope="col">
              {column}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map((cells, row) => (
          <tr key={row}>
            {cells.map((cell, index) => (
              <td key={index} data-name={columns[index]}>
                {cell}
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
