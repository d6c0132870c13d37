// Warnings for a fix that was found with another program, operating system or major version, where the same
// message can have another cause.
import { clip, oneLine } from "../../core/text/text.ts";
import type { Occurrence } from "../../knowledge/model/events.ts";

/**
 * Programs that run other programs, and script files. Their name does not say which program failed, so they
 * are not compared.
 */
const WRAPPER =
  /^(g?make|just|task|ninja|npm|npx|pnpm|yarn|bun|turbo|nx|lerna|uv|poetry|tox|nox|bundle|rake|gradlew?|mvnw?|docker|(ba|z|da)?sh)$|\.\w+$/;
const NAME_CHARS_MAX = 40;

const shown = (text: string): string => clip(oneLine(text), NAME_CHARS_MAX);

export function differentProgram(there: Occurrence, here: Occurrence): string | undefined {
  const [theirs, ours] = [there, here].map(({ failure }) => failure.tool?.replace(/-?[\d.]+$/, ""));
  if (!theirs || !ours || theirs === ours || WRAPPER.test(theirs) || WRAPPER.test(ours)) return undefined;
  return `The fix was found with ${shown(theirs)}, and this failure comes from ${shown(ours)}.`;
}

export function differentEnvironment(there: Occurrence, here: Occurrence): string[] {
  const major = (version: string): string | undefined => /\d+/.exec(version)?.[0];
  const versions = Object.entries(there.versions).flatMap(([tool, theirs]) => {
    const ours = Object.hasOwn(here.versions, tool) ? here.versions[tool] : undefined;
    return ours && major(ours) !== major(theirs)
      ? `It was found with ${shown(tool)} ${shown(theirs)}, and this is ${shown(ours)}.`
      : [];
  });
  const isOtherSystem = there.platform !== "" && here.platform !== "" && there.platform !== here.platform;
  return [
    ...(isOtherSystem ? [`It was found on ${shown(there.platform)}, and this is ${here.platform}.`] : []),
    ...versions,
  ];
}
