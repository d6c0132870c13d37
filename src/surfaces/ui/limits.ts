export const PAGE = { rows: 25, timelineEntries: 10, messages: 20, matches: 50, pauseMs: 250 };
