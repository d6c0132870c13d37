import type { ResultOf } from "../../core/operations/operation.ts";
import { lines, sections, wrap } from "../../core/terminal/layout.ts";
import { plural } from "../../core/text/text.ts";
import { renderChange, renderSteps } from "../init/render.ts";
import type { uninstall } from "./operations.ts";

type Uninstall = ResultOf<typeof uninstall>;

export function renderUninstall(result: Uninstall): string {
  const { uninstalled, delete_data: deletes, repositories, changes, data, untouched, steps } = result;
  const part = (title: string, rows: string[]): string | false => rows.length > 0 && lines(title, ...rows);
  const [future, past] = deletes ? ["Would delete for good:", "Deleted:"] : ["Would keep:", "Kept:"];
  return sections(
    part(
      uninstalled ? "Disconnected:" : "Would disconnect:",
      changes.map(({ action, path, purpose }) => renderChange(action, path, purpose)),
    ) || "No host or repository is connected.",
    part(
      uninstalled ? past : future,
      data.map(({ path, what }) => renderChange(deletes ? "delete" : "keep", path, what)),
    ),
    part(
      "Left alone:",
      untouched.map((path) => renderChange("keep", path, "may hold files of yours")),
    ),
    wrap(
      `Looked in ${plural(repositories.length, "repository", "repositories")}. Name any other where you used waysign without \`init\` or \`on\`.`,
    ),
    uninstalled ? renderSteps(steps) : wrap(previewClosing(deletes)),
  );
}

function previewClosing(deletes: boolean): string {
  const more = deletes
    ? "`waysign db backup FILE` saves the knowledge base first. A team's server and your repositories' files stay."
    : "With --delete-data, the data goes too.";
  return `Nothing was changed. Add --yes to do this. ${more}`;
}
