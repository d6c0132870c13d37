// Parses the address of a GitHub repository, or of a folder or file in one.
import { unescape as percentDecoded } from "node:querystring";

export interface GitHubLocation {
  /**
   * The URL to clone. It keeps the user's protocol and spelling, so that their git settings for that URL
   * apply.
   */
  remote: string;
  /** `owner/name` in lower case, as GitHub ignores case there. */
  repository: string;
  /** The path segments after /tree/ or /blob/: a branch, tag or commit, followed by a path. */
  parts: string[];
}

const ADDRESS =
  /^(https?:\/\/(?:www\.)?github\.com\/|git@github\.com:|ssh:\/\/git@github\.com\/)([\w-]+\/[\w.-]+)(?:\/(?:tree|blob)\/([^?#]+)|\/)?(?:[?#].*)?$/i;
/** Paths such as github.com/topics/git look like `owner/name`, but are GitHub's own pages. */
const SITE_PAGE =
  /^(about|collections|enterprise|features|marketplace|orgs|readme|resources|sponsors|topics|trending|users)\//i;

/** Undefined for any other address, such as that of an issue, which is read as a web page. */
export function parseGitHubAddress(address: string): GitHubLocation | undefined {
  const [, start, name, rest = ""] = ADDRESS.exec(address) ?? [];
  if (!start || !name || SITE_PAGE.test(name)) return undefined;
  return {
    remote: (/^http/i.test(start) ? "https://github.com/" : start) + name,
    repository: name.toLowerCase().replace(/\.git$/, ""),
    parts: percentDecoded(rest).split("/").filter(Boolean),
  };
}

export function blobAddress({ repository }: GitHubLocation, ref: string, path: string): string {
  const parts = `${ref}/${path}`.split("/").map(encodeURIComponent);
  return `https://github.com/${repository}/blob/${parts.join("/")}`;
}
