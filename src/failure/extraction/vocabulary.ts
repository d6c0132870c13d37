const wordSet = (list: string) => new Set(list.split(/\s+/));

/** Words with which any program announces that it failed. */
const VERDICT_WORDS = wordSet(
  `a an the and or of in on at to for with by from due is are was were be been has have had not no some one
  more all this that it there above below previous following during while after see details found generated
  error errors err e fatal fail failed failure failures failing exception warning warnings problem problems
  issue issues offense offenses abort aborted aborting stop stopped stopping exit exited exiting code status
  return returned non zero nonzero occurred encountered detected something went wrong oops sorry cannot can
  t could unable continue complete completed finished done giving up ended build built compile compiled
  compilation command process program script task tasks job step run running execution operation test tests
  suite suites check checks checked lint validation file files source total passed skipped result summary
  time duration elapsed ms s seconds successfully unsuccessful line npm`,
);

/** Words for a reason that any program can meet. */
const REASON_WORDS = wordSet(
  `permission access denied permitted such directory invalid argument bad input timeout timed out connection
  refused killed terminated segmentation fault core dumped bus illegal instruction floating point trap memory
  broken pipe assertion assertionerror runtimeerror panic unknown unexpected internal package packages`,
);

const WORD = /[A-Za-z_]+|[\u00c0-\u1fff\u3040-\ud7ff]/g;
/** A status, a port or an address names something. A count or an exit code does not. */
const TELLING_NUMBER =
  /(?<!exit code |exit status |\.)\b\d{3,}\b(?! ?(?:ms|s|errors|files|tests|problems|passed)\b)/;
const NAME = /["`‘]|(?<!\w)'|\b[A-Z]+\d{3,}\b|: \S+$|\w\.[a-z]+: /;

/** "Build failed", "2 errors": no more than the exit code tells. */
export function saysNothing(text: string): boolean {
  return hasOnly(text, (word) => VERDICT_WORDS.has(word));
}

/** "Permission denied": perhaps a reason, but nothing to tell one program's failure from another's. */
export function saysLittle(text: string): boolean {
  return hasOnly(text, (word) => VERDICT_WORDS.has(word) || REASON_WORDS.has(word));
}

/** Whether a message holds a name or a code, unlike "expected expression" or "undefined variable". */
export function namesSomething(message: string): boolean {
  return NAME.test(message);
}

function hasOnly(text: string, isAllowed: (word: string) => boolean): boolean {
  const words = text.match(WORD) ?? [];
  return words.every((word) => isAllowed(word.toLowerCase())) && !TELLING_NUMBER.test(text);
}
