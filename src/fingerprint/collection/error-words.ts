/** Stands on a line of its own where output was left out. */
export const GAP = "[…]";

/** The word for "error" in the languages into which tools are most often translated. */
export const FOREIGN_ERROR =
  "错误|錯誤|エラー|오류|[Оо]шибка|ОШИБКА|Fehler|FEHLER|[Ee]rreur|ERREUR|[Éé]chec|[Ee]rrore|[Ee]rro|[Ff]out|[Bb]łąd|[Hh]ata|خطأ";
export const FOREIGN_TROUBLE =
  "失败|失敗|无法|找不到|不存在|ません|실패|없습니다|[Нн]е удалось|не найден|fehlgeschlagen|nicht gefunden|introuvable|impossible d|no se pudo|não foi";

/**
 * A cheap sign that a line of raw output may be an error, for deciding what to keep of a long one.
 * A word may follow a colour code at once, so only its end is checked. That is what rules out
 * `error_table.c` and `errors=0`.
 */
export const ERROR_MARK = new RegExp(
  [
    "(?:[Ee]rror|ERROR|Exception|[Ff]atal|FATAL|FAIL|FAILED|FAILURE|[Ff]ailed|[Ff]ailure)(?![\\w=/-]|\\.\\w)",
    "ERR!|panic|Traceback|CONFLICT|undefined|[Cc]annot |ould not |nable to |not found|not ok |No such ",
    " denied| refused|Killed|Aborted|ation fault|: \\*\\*\\* |●|✖|✘|❌",
    `(?:${FOREIGN_ERROR}) ?[:：]|${FOREIGN_TROUBLE}`,
  ].join("|"),
  "g",
);

/** The narrower sign of a line that declares an error, and does not merely have the word. */
export const SURE_MARK =
  /(?:[Ee]rror|Exception|[Ff]atal|panic)(?:[:[]| [A-Z]+\d)|FATAL|FAIL|Traceback|: \*\*\* |●/g;
