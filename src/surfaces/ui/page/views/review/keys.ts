import { useLayoutEffect } from "preact/hooks";

/**
 * Binds single-key shortcuts. They are off while a field has the focus, which Escape ends, and ignore key
 * repeat.
 */
export function useKeys(shortcuts: Record<string, () => unknown>): void {
  useLayoutEffect(() => {
    function press(event: KeyboardEvent): void {
      const field = document.querySelector<HTMLElement>(
        ":is(input:not([type=checkbox]), textarea, select):focus",
      );
      if (event.key === "Escape") field?.blur();
      const act = shortcuts[event.key];
      if (!act || field || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      act();
    }
    document.addEventListener("keydown", press);
    return () => document.removeEventListener("keydown", press);
  });
}
