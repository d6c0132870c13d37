// What an address on GitHub names.
import { unescape as percentDecoded } from "node:querystring";

export interface GitHubPlace {
  /** For git, as the user spelt it, so that their own settings for it apply. */
  remote: string;
  /** `owner/name` in lower case, as GitHub ignores case there. */
  repository: string;
  /** The parts after /tree/ or /blob/: a branch, tag or commit, and then a path. */
  parts: string[];
}

const ADDRESS =
  /^(https?:\/\/(?:www\.)?github\.com\/|git@github\.com:|ssh:\/\/git@github\.com\/)([\w-]+\/[\w.-]+)(?:\/(?:tree|blob)\/([^?#]+)|\/)?(?:[?#].*)?$/i;
/** GitHub's own pages that look like an owner's. */
const SITE_PAGE =
  /^(about|collections|enterprise|features|marketplace|orgs|readme|resources|sponsors|topics|trending|users)\//i;

/** Undefined for any other address, such as that of an issue, which is read as a web page. */
export function gitHubPlaceOf(address: string): GitHubPlace | undefined {
  const [, start, name, rest = ""] = ADDRESS.exec(address) ?? [];
  if (!start || !name || SITE_PAGE.test(name)) return undefined;
  return {
    remote: (/^http/i.test(start) ? "https://github.com/" : start) + name,
    repository: name.toLowerCase().replace(/\.git$/, ""),
    parts: percentDecoded(rest).split("/").filter(Boolean),
  };
}

export function blobAddress({ repository }: GitHubPlace, ref: string, path: string): string {
  const parts = `${ref}/${path}`.split("/").map(encodeURIComponent);
  return `https://github.com/${repository}/blob/${parts.join("/")}`;
}
