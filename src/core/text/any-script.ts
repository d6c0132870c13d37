// A regular expression with a class such as `\p{L}` takes V8 a millisecond or more to compile. Most text is
// ASCII, for which `[A-Za-z]` means the same.

const BEYOND_ASCII = /[\u0080-\uffff]/;
const CLASS = /\\p\{([\w=]+)\}/g;
/** The ASCII members of each class. Combining marks and the Chinese and Japanese scripts have none. */
const IN_ASCII: Record<string, string> = {
  L: "A-Za-z",
  Ll: "a-z",
  Lu: "A-Z",
  N: "0-9",
  M: "",
  "sc=Han": "",
  "sc=Hiragana": "",
  "sc=Katakana": "",
};

/**
 * Returns a function that gives the expression for a text: the ASCII form where that is enough. Each `\p{…}`
 * must stand within brackets.
 */
export function anyScript(source: string, flags = "u"): (text: string) => RegExp {
  let full: RegExp | undefined;
  let narrow: RegExp | undefined;
  return (text) => {
    if (BEYOND_ASCII.test(text)) {
      full ??= new RegExp(source, flags);
      return full;
    }
    narrow ??= new RegExp(
      source.replace(CLASS, (whole, name: string) => IN_ASCII[name] ?? whole),
      flags,
    );
    return narrow;
  };
}
