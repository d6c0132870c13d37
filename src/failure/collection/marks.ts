/**
 * A cheap sign that a line of raw output may be an error, for deciding what to keep of a long one.
 * A word may follow a colour code at once, so only its end is checked. That is what rules out
 * `error_table.c` and `errors=0`.
 */
export const ERROR_MARK = new RegExp(
  [
    "(?:[Ee]rror|ERROR|Exception|[Ff]atal|FATAL|FAIL|FAILED|FAILURE|[Ff]ailed|[Ff]ailure)(?![\\w=/-]|\\.\\w)",
    "ERR!|panic|Traceback|CONFLICT|undefined|[Cc]annot |ould not |nable to |not found|not ok |No such ",
    " denied| refused|Killed|Aborted|ation fault|: \\*\\*\\* |●",
  ].join("|"),
  "g",
);

/** The narrower sign of a line that declares an error, and does not merely have the word. */
export const SURE_MARK =
  /(?:[Ee]rror|Exception|[Ff]atal|panic)(?:[:[]| [A-Z]+\d)|FATAL|FAIL|Traceback|: \*\*\* |●/g;
