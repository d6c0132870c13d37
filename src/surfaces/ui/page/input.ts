// Protects mouse and keyboard users from the side effects of views that redraw themselves.

/**
 * Ignores the second click of a double click on a button, other than a pager's. By then the next item of a
 * list may have moved under the pointer, and would be approved or removed by accident.
 */
export function ignoreSecondClicks(): void {
  function ignore(event: MouseEvent): void {
    const button = event.target instanceof Element && event.target.closest("button:not(.pager *)");
    if (event.detail < 2 || !button) return;
    event.preventDefault();
    event.stopPropagation();
  }
  document.addEventListener("click", ignore, { capture: true });
}

/** When the focused element is removed, moves the focus to its nearest ancestor that is still on the page. */
export function keepFocusNearby(): void {
  let focusPath: Element[] = [];
  document.addEventListener("focusin", (event) => {
    focusPath = event.composedPath().filter((target) => target instanceof Element);
  });
  function moveFocus(): void {
    const [focused] = focusPath;
    if (!focused || focused.isConnected || document.activeElement !== document.body) return;
    const ancestor = focusPath.find((element) => element.isConnected);
    if (!(ancestor instanceof HTMLElement)) return;
    ancestor.tabIndex = -1;
    ancestor.focus({ preventScroll: true });
  }
  new MutationObserver(moveFocus).observe(document.body, { childList: true, subtree: true });
}
