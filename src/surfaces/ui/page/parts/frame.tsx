// What every view is made of.
import type { ComponentChildren, JSX } from "preact";
import { useEffect, useId } from "preact/hooks";
import { useQuery } from "../data/hooks.ts";

interface Titled {
  title: string;
  /** Beside or under the title. */
  note?: ComponentChildren;
  actions?: ComponentChildren;
  children: ComponentChildren;
}

export function View({ title, note, actions, children }: Titled): JSX.Element {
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

export function Panel({ title, note, actions, children }: Titled): JSX.Element {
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

/** Says what is missing, and what to do about it. */
export function Empty({ title, children }: Pick<Titled, "title" | "children">): JSX.Element {
  return (
    <div class="empty">
      <strong>{title}</strong>
      <p>{children}</p>
    </div>
  );
}

interface TabsProps {
  label: string;
  /** In the address. */
  parameter: string;
  /** By value. */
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

/** The one that the address names, or else `usual`. */
export function chosen<Value extends string>(
  names: Record<Value, string>,
  named: string | undefined,
  usual: NoInfer<Value>,
): Value {
  return named !== undefined && Object.hasOwn(names, named) ? (named as Value) : usual;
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
