// Unicode's classes take V8 a millisecond or more to load, and most text has no use for them.

const BEYOND_ASCII = /[\u0080-\uffff]/;
const CLASS = /\\p\{([\w=]+)\}/g;
/** Marks and the scripts without spaces have no member in ASCII. */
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

/** Gives the cheapest expression that is right for a text. Each `\p{…}` must stand within brackets. */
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
