import type { JSX } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { useLocation } from "preact-iso/router";
import { DAY, SECOND } from "../../../core/time/duration.ts";
import { useLive } from "./data/live.tsx";

/** The entries of the navigation. `icon` is an SVG path on a grid of 20 by 20. */
const VIEWS = [
  { path: "/", name: "Board", icon: "M3 3h6v8H3zM12 3h5v4h-5zM12 10h5v7h-5zM3 14h6v3H3z" },
  { path: "/mail", name: "Mail", icon: "M3 5h14v10H3zM3 5.5l7 5.5 7-5.5" },
  { path: "/worktrees", name: "Worktrees", icon: "M6 3v14M14 4v2c0 4-8 2-8 7M4 5l2-2 2 2" },
  { path: "/timeline", name: "Timeline", icon: "M10 3a7 7 0 1 0 0 14 7 7 0 0 0 0-14zM10 6v4l3 2" },
  { path: "/search", name: "Search", icon: "M9 3a6 6 0 1 0 0 12A6 6 0 0 0 9 3zM13.5 13.5 17 17" },
  { path: "/failures", name: "Failures", icon: "M10 3 2.5 16.5h15zM10 8v4M10 14.2v.1" },
  { path: "/brief", name: "Brief", icon: "M4 5h12M4 10h12M4 15h7" },
  { path: "/matcher", name: "Matcher", icon: "M3 4h14v12H3zM6 8l2.5 2L6 12M11 12h3" },
  { path: "/review", name: "Review", icon: "M10 3a7 7 0 1 0 0 14 7 7 0 0 0 0-14zM7 10l2 2.2L13 8" },
  {
    path: "/library",
    name: "Library",
    icon: "M10 5C8 3.5 5 3.5 3 4v12c2-.5 5-.5 7 1 2-1.5 5-1.5 7-1V4c-2-.5-5-.5-7 1zv12",
  },
  {
    path: "/playbooks",
    name: "Playbooks",
    icon: "M7.5 3h5v4h-5zM2.5 13h5v4h-5zM12.5 13h5v4h-5zM10 7v3M5 13v-3h10v3",
  },
  { path: "/statistics", name: "Statistics", icon: "M3 3v14h14M7 14v-4M11 14V6M15 14V9" },
  { path: "/audit", name: "Audit", icon: "M5 3h10v14H5zM8 7h4M8 10h4M8 13h2" },
  { path: "/settings", name: "Settings", icon: "M3 6h14M3 14h14M7 3.5v5M13 11.5v5" },
];

const THEMES = ["system", "light", "dark"];
const THEME_COOKIE = "waysign-theme";
const THEME_KEPT_MS = 365 * DAY;

export function Sidebar(): JSX.Element {
  const { path } = useLocation();
  const { streamError, snapshot } = useLive();
  const current = VIEWS.findLast((view) => path.startsWith(view.path));
  const counts: Record<string, { count?: number; of: string }> = {
    "/": { count: snapshot?.needs.length, of: "need you" },
    "/mail": { count: snapshot?.unread, of: "unread" },
  };
  const state = streamError ? "Not connected" : snapshot && "Live";
  return (
    <header class="sidebar">
      <a class="brand" href="/">
        <img src="/icon.svg" alt="" width="26" height="26" />
        waysign
      </a>
      <nav aria-label="Views">
        {VIEWS.map((view) => (
          <a key={view.path} href={view.path} aria-current={view === current ? "page" : undefined}>
            <svg viewBox="0 0 20 20" aria-hidden="true">
              <path d={view.icon} />
            </svg>
            {view.name}
            <Count {...counts[view.path]} />
          </a>
        ))}
      </nav>
      <div class="sidebar-foot">
        <span role="status" class={`state ${streamError ? "stale" : "active"}`}>
          {state ?? "Connecting"}
        </span>
        <ThemeChoice />
      </div>
    </header>
  );
}

function Count({ count, of }: { count?: number; of?: string }): JSX.Element | null {
  if (!count) return null;
  return (
    <span class="count" role="img" aria-label={`${count} ${of}`} title={`${count} ${of}`}>
      {count}
    </span>
  );
}

/**
 * The theme is kept in a cookie, because `localStorage` belongs to one port, and the port may change at each
 * start.
 */
function savedTheme(): string {
  const cookies = document.cookie.split("; ");
  return THEMES.find((name) => cookies.includes(`${THEME_COOKIE}=${name}`)) ?? "system";
}

function saveTheme(name: string): void {
  // biome-ignore lint/suspicious/noDocumentCookie: not every browser of 2024 has the Cookie Store
  document.cookie = `${THEME_COOKIE}=${name}; path=/; max-age=${THEME_KEPT_MS / SECOND}; samesite=strict`;
}

function ThemeChoice(): JSX.Element {
  const [theme, setTheme] = useState(savedTheme);
  useLayoutEffect(() => {
    document.documentElement.dataset.theme = theme;
  }, [theme]);
  function choose(name: string): void {
    setTheme(name);
    saveTheme(name);
  }
  return (
    <select aria-label="Theme" value={theme} onChange={({ currentTarget }) => choose(currentTarget.value)}>
      {THEMES.map((name) => (
        <option key={name}>{name}</option>
      ))}
    </select>
  );
}
