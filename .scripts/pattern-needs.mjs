// What a text must hold for a regular expression to match it, as src/core/startup/screened-pattern.ts reads it.
// Asking for too little only costs time, so whatever is not plain text needs nothing.
import { RegExpParser } from "@eslint-community/regexpp";

/** Every text holds it. */
const NOTHING = "";
const CLASS_MEMBERS_MAX = 8;
/** More would seldom rule out another text. */
const ALL_MAX = 3;

export function needOf(source, flags) {
  const ignoresCase = flags.includes("i");
  const modes = { unicode: flags.includes("u"), unicodeSets: flags.includes("v") };
  // In these modes even an ASCII letter has twins beyond ASCII.
  if (ignoresCase && (modes.unicode || modes.unicodeSets)) return NOTHING;

  function textOf({ type, value }) {
    if (type !== "Character" || (ignoresCase && value > 0x7f)) return NOTHING;
    return ignoresCase ? String.fromCodePoint(value).toLowerCase() : String.fromCodePoint(value);
  }

  function ofSequence({ elements }) {
    const needs = [];
    let run = NOTHING;
    for (const element of elements) {
      if (textOf(element)) run += textOf(element);
      else {
        needs.push(run, ofElement(element));
        run = NOTHING;
      }
    }
    return all([...needs, run]);
  }

  function ofElement(element) {
    const { type, negate, modifiers, alternatives, elements } = element;
    if (negate || modifiers) return NOTHING;
    if (alternatives) return any(alternatives.map(ofSequence));
    if (type === "Quantifier") return element.min > 0 ? ofElement(element.element) : NOTHING;
    if (type === "CharacterClass")
      return elements.length > CLASS_MEMBERS_MAX ? NOTHING : any(elements.map(textOf));
    return textOf(element);
  }

  return ofElement(new RegExpParser().parsePattern(source, 0, source.length, modes));
}

function any(needs) {
  return needs.includes(NOTHING) ? NOTHING : listOf("any", needs);
}

/** Long text comes first, since it is the least likely to be there. */
function all(needs) {
  const rarity = (need) => (typeof need === "string" ? need.length : 1.5);
  const real = needs.filter((need) => need !== NOTHING).sort((a, b) => rarity(b) - rarity(a));
  return real.length === 0 ? NOTHING : listOf("all", real.slice(0, ALL_MAX));
}

function listOf(kind, needs) {
  const distinct = [...new Set(needs)];
  return distinct.length === 1 ? distinct[0] : [kind, ...distinct];
}
