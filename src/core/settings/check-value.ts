// Checks a value when it is written or its file has changed. A hook that finds its settings unchanged never loads this.
import { patternProblem } from "./pattern.ts";
import type { Setting, SettingKey } from "./settings.ts";

/** A sentence on what is wrong with the value, if anything is. It never repeats the value, which may be a password. */
export function valueProblem(
  key: SettingKey,
  setting: Setting<unknown>,
  text: string | undefined,
): string | undefined {
  const demand = `\`${key}\` must be ${setting.form}`;
  if (text === undefined || setting.parse(text) === undefined) return `${demand}.`;
  const why = setting.isRegExp ? patternProblem(text) : undefined;
  return why && `${demand}, and this one ${why}.`;
}
