// What a view that redraws itself would otherwise do to the mouse and the keyboard.

/** By the second click, the next item of a queue or a list may have moved under the pointer. */
export function ignoreSecondClicks(): void {
  function ignore(event: MouseEvent): void {
    const button = event.target instanceof Element && event.target.closest("button:not(.pager *)");
    if (event.detail < 2 || !button) return;
    event.preventDefault();
    event.stopPropagation();
  }
  document.addEventListener("click", ignore, { capture: true });
}

/** When the control in focus goes, the nearest thing around it that stays takes the focus. */
export function keepFocusNearby(): void {
  let outwards: Element[] = [];
  document.addEventListener("focusin", (event) => {
    outwards = event.composedPath().filter((target) => target instanceof Element);
  });
  function handOn(): void {
    const [focused] = outwards;
    if (!focused || focused.isConnected || document.activeElement !== document.body) return;
    const heir = outwards.find((element) => element.isConnected);
    if (!(heir instanceof HTMLElement)) return;
    heir.tabIndex = -1;
    heir.focus({ preventScroll: true });
  }
  new MutationObserver(handOn).observe(document.body, { childList: true, subtree: true });
}
