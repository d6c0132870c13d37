/** How many items the page asks for or shows at once, and the pause between two live updates of the board. */
export const PAGE = { rows: 25, timelineEntries: 10, messages: 20, pauseMs: 250 };
