// Quick tests for error words in raw output. Collection and cleaning use them to decide what to keep.

/** This marker stands on a line of its own wherever output was left out. */
export const GAP = "[…]";

/** The word for "error" in the languages into which tools are most often translated. */
export const FOREIGN_ERROR =
  "错误|錯誤|エラー|오류|[Оо]шибка|ОШИБКА|Fehler|FEHLER|[Ee]rreur|ERREUR|[Éé]chec|[Ee]rrore|[Ee]rro|[Ff]out|[Bb]łąd|[Hh]ata|خطأ";
/** "Failed", "cannot" and "not found" in such languages. */
export const FOREIGN_ERROR_WORDS =
  "失败|失敗|无法|找不到|不存在|ません|실패|없습니다|[Нн]е удалось|не найден|fehlgeschlagen|nicht gefunden|introuvable|impossible d|no se pudo|não foi";

/**
 * Matches a line that may be an error. A word may directly follow a colour code, so only its end is checked,
 * which still rules out `error_table.c` and `errors=0`.
 */
export const ERROR_WORD = new RegExp(
  [
    "(?:[Ee]rror|ERROR|Exception|[Ff]atal|FATAL|FAIL|FAILED|FAILURE|[Ff]ailed|[Ff]ailure)(?![\\w=/-]|\\.\\w)",
    "ERR!|panic|Traceback|CONFLICT|undefined|[Cc]annot |ould not |nable to |not found|not ok |No such ",
    " denied| refused|Killed|Aborted|ation fault|: \\*\\*\\* |●|✖|✘|❌",
    `(?:${FOREIGN_ERROR}) ?[:：]|${FOREIGN_ERROR_WORDS}`,
  ].join("|"),
  "g",
);

/** Matches a line that declares an error, as `error: …` does, and does not merely contain the word. */
export const ERROR_LABEL =
  /(?:[Ee]rror|Exception|[Ff]atal|panic)(?:[:[]| [A-Z]+\d)|FATAL|FAIL|Traceback|: \*\*\* |●/g;
