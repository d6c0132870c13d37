import { looksRandom } from "../value-forms.ts";
import { hide, ifGenerated, unlessWords } from "./rule.ts";

/**
 * 24 or more characters of base64. Checksums and mangled C++ or Rust symbols are excluded: they look random
 * too, but are no secrets and tell failures apart.
 */
const LONG_WORD = /(?<![\w+/-]|(?:h1|SHA256):)(?!sha\d+-|_{1,2}[ZR])[\w+/-]{24,}={0,2}/g;
const MIXED_CASE_RUN = /^(?=.*[a-z])(?=.*[A-Z]).{16,}/;
/** A shorter word has too few letters to judge by their statistics, so it also needs digits among them. */
const LONG_TOKEN_CHARS_MIN = 32;
const PART_SEPARATOR = /[/_-]/;
const DIGITS_INSIDE = /^(?=.{20})(?=.*\d[A-Za-z]+\d|.*\d[a-z])/;

/**
 * Whether a long word is a token of an issuer that no rule knows. It needs a long random part, because paths
 * and names with a hash in them consist of short parts.
 */
function isUnknownToken(word: string): boolean {
  const randomParts = word
    .split(PART_SEPARATOR)
    .filter((part) => MIXED_CASE_RUN.test(part) && looksRandom(part));
  if (randomParts.some((part) => DIGITS_INSIDE.test(part))) return true;
  return randomParts.length > 0 && word.length >= LONG_TOKEN_CHARS_MIN && looksRandom(word);
}

/** Rules for tokens that are recognisable by their own format, mostly by their issuer's prefix. */
export const BY_TOKEN_FORMAT = [
  // GitHub.
  hide(["ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_"], /(?:gh[pousr]|github_pat)_\w{16,}/g),
  // waysign's own service tokens. The length is enough, so one that happens to look like words is hidden too.
  hide(["wsk_"], /wsk_[\w-]{43,}/g),
  // AWS.
  hide(["akia", "asia", "abia", "acca"], /(?<![A-Z])A(?:KIA|SIA|BIA|CCA)[A-Z0-9]{16}(?![A-Z0-9])/g),
  // OpenAI and Anthropic, then Stripe, then Slack.
  hide(["sk-"], /(?<![A-Za-z0-9])sk-[\w-]{20,}/g, unlessWords),
  hide(["_live_", "_test_", "whsec_"], /(?:\b[sr]k_(?:live|test)|whsec)_[A-Za-z0-9]{10,}/g),
  hide(["xox", "xapp-"], /(?:xox[a-z]|xapp)-[A-Za-z0-9-]{10,}/g),
  // JSON Web Tokens.
  hide(["eyj"], /(?<![\w-])eyJ[\w-]{8,}(?:\.[\w-]*){1,4}/g),
  // Google.
  hide(["aiza", "ya29.", "gocspx-", "1//0"], /(?:AIza|ya29\.|GOCSPX-|\b1\/\/0)[\w.-]{20,}/g),
  hide(
    // SendGrid, Vault, Doppler and Mapbox.
    ["sg.", "hvs.", "hvb.", "dp.", "k.ey"],
    /\b(?:SG|hv[sb]|dp\.(?:pt|st|sa|ct)|[ps]k)\.[\w.-]{20,}/g,
    ifGenerated,
  ),
  // Discord.
  hide(["."], /(?<![\w-])[MNO][\w-]{23,27}\.[\w-]{6}\.[\w-]{27,}/g, ifGenerated),
  hide(["age-secret-key-"], /AGE-SECRET-KEY-[A-Z0-9]+/g),
  // Telegram.
  hide([":aa"], /(?<!\d)\d{8,10}:AA[\w-]{30,}/g),
  hide(
    // Many issuers' prefixes that end in an underscore.
    ["_"],
    /\b(?:npm|hf|gsk|r8|do[opr]_v1|shp(?:at|ca|pa|ss)|lin_api|sbp|sb_secret|sntry[su]|pscale_[a-z]+|glsa|glc|rubygems|ntn|secret|figd|dckr_pat|nfp|bkua|lsv2|sq[apu]|pat|vercel|tskey|cio|re|ph[xs]|ops|rnd|fo1)_[\w+/=-]{20,}/g,
    ifGenerated,
  ),
  hide(
    // The same with a hyphen.
    ["-"],
    /\b(?:gl(?:pat|dt|rt|ptt|cbt|oas|soat)|pypi|xai|pplx|tskey|nvapi|pul|key|sq0[a-z]{3}|PMAK|NRAK|CFPAT|xaat|xkeysib)-[\w.-]{20,}/g,
    ifGenerated,
  ),
  // Twilio, Databricks and Mailchimp.
  hide(["sk", "dapi", "-us"], /\b(?:(?:SK|dapi)[0-9a-f]{32}|[0-9a-f]{32}-us\d{1,2})\b/g),
  // Hashes of passwords.
  hide(["$2", "$6$", "$5$", "$argon2"], /\$(?:2[aby]|[56]|argon2i?d?)\$[\w$./+=,]{20,}/g),
  hide([""], LONG_WORD, { when: isUnknownToken }),
];
