import { looksRandom } from "../value-forms.ts";
import { hide, machineMade, notWords } from "./rule.ts";

/** Checksums and mangled symbols look random too, and tell failures apart. */
const LONG_WORD = /(?<![\w+/-]|(?:h1|SHA256):)(?!sha\d+-|_{1,2}[ZR])[\w+/-]{24,}={0,2}/g;
const MIXED_CASE_RUN = /^(?=.*[a-z])(?=.*[A-Z]).{16,}/;
/** A shorter word has too few letters for their statistics to tell, so it needs digits among them too. */
const LONG_TOKEN_CHARS_MIN = 32;
const PART_SEPARATOR = /[/_-]/;
const DIGITS_INSIDE = /^(?=.{20})(?=.*\d[A-Za-z]+\d|.*\d[a-z])/;

/** The last resort for issuers that no rule knows. Paths and names with a hash in them have short parts. */
function isUnknownToken(word: string): boolean {
  const randomParts = word
    .split(PART_SEPARATOR)
    .filter((part) => MIXED_CASE_RUN.test(part) && looksRandom(part));
  if (randomParts.some((part) => DIGITS_INSIDE.test(part))) return true;
  return randomParts.length > 0 && word.length >= LONG_TOKEN_CHARS_MIN && looksRandom(word);
}

/** Tokens that their issuers made recognisable. */
export const BY_SHAPE = [
  hide(["ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_"], /(?:gh[pousr]|github_pat)_\w{16,}/g),
  // waysign's own service tokens. Their length tells them, so a run that happens to look like words goes too.
  hide(["wsk_"], /wsk_[\w-]{43,}/g),
  // AWS.
  hide(["akia", "asia", "abia", "acca"], /(?<![A-Z])A(?:KIA|SIA|BIA|CCA)[A-Z0-9]{16}(?![A-Z0-9])/g),
  hide(["sk-"], /(?<![A-Za-z0-9])sk-[\w-]{20,}/g, notWords),
  hide(["_live_", "_test_", "whsec_"], /(?:\b[sr]k_(?:live|test)|whsec)_[A-Za-z0-9]{10,}/g),
  hide(["xox", "xapp-"], /(?:xox[a-z]|xapp)-[A-Za-z0-9-]{10,}/g),
  // JSON Web Tokens.
  hide(["eyj"], /(?<![\w-])eyJ[\w-]{8,}(?:\.[\w-]*){1,4}/g),
  // Google.
  hide(["aiza", "ya29.", "gocspx-", "1//0"], /(?:AIza|ya29\.|GOCSPX-|\b1\/\/0)[\w.-]{20,}/g),
  hide(
    ["sg.", "hvs.", "hvb.", "dp.", "k.ey"],
    /\b(?:SG|hv[sb]|dp\.(?:pt|st|sa|ct)|[ps]k)\.[\w.-]{20,}/g,
    machineMade,
  ),
  // Discord.
  hide(["."], /(?<![\w-])[MNO][\w-]{23,27}\.[\w-]{6}\.[\w-]{27,}/g, machineMade),
  hide(["age-secret-key-"], /AGE-SECRET-KEY-[A-Z0-9]+/g),
  // Telegram.
  hide([":aa"], /(?<!\d)\d{8,10}:AA[\w-]{30,}/g),
  hide(
    ["_"],
    /\b(?:npm|hf|gsk|r8|do[opr]_v1|shp(?:at|ca|pa|ss)|lin_api|sbp|sb_secret|sntry[su]|pscale_[a-z]+|glsa|glc|rubygems|ntn|secret|figd|dckr_pat|nfp|bkua|lsv2|sq[apu]|pat|vercel|tskey|cio|re|ph[xs]|ops|rnd|fo1)_[\w+/=-]{20,}/g,
    machineMade,
  ),
  hide(
    ["-"],
    /\b(?:gl(?:pat|dt|rt|ptt|cbt|oas|soat)|pypi|xai|pplx|tskey|nvapi|pul|key|sq0[a-z]{3}|PMAK|NRAK|CFPAT|xaat|xkeysib)-[\w.-]{20,}/g,
    machineMade,
  ),
  hide(["sk", "dapi", "-us"], /\b(?:(?:SK|dapi)[0-9a-f]{32}|[0-9a-f]{32}-us\d{1,2})\b/g),
  // Hashes of passwords.
  hide(["$2", "$6$", "$5$", "$argon2"], /\$(?:2[aby]|[56]|argon2i?d?)\$[\w$./+=,]{20,}/g),
  hide([""], LONG_WORD, { when: isUnknownToken }),
];
