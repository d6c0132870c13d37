// Checks playbook files that have passed the schema: unknown references, duplicate ids, dependency cycles,
// bad version ranges, and probes that change something.

import { closest } from "../../../core/search/spelling.ts";
import { isDestructive } from "../../../core/shell/risk.ts";
import { isRange } from "../../pitfalls/versions/ranges.ts";
import { cyclesIn } from "../graph.ts";
import { ENTRY_LISTS, type EntryList, isNovel, type PlaybookProblem } from "../playbooks.ts";
import type { KeyPath, ParsedPlaybook } from "./parse.ts";

const NOUNS = {
  families: "family",
  components: "component",
  cards: "card",
  runbooks: "runbook",
  probes: "probe",
};

/** "Did you mean" compares an unknown id with every known one. Above this many it is too slow for a hook. */
const SUGGESTED_AMONG_MAX = 500;

/**
 * Commands that obviously change something, which a probe must not do. The list catches accidents. A command
 * that passes it is not proven to be read-only.
 */
const MUTATING_COMMANDS = [
  /\b(kubectl|oc|helm|docker|podman|systemctl)\s+(-\S+\s+(\S+\s+)?)*(apply|create|delete|drain|(un)?cordon|edit|patch|scale|taint|label|install|upgrade|uninstall|start|stop|restart|kill|rollout\s+(restart|undo))\b/,
  /\b(git\s+(add|commit|push|pull|merge|rebase|reset|checkout|switch)|(npm|pnpm|yarn|pip3?|apt(-get)?)\s+(ci|add|install|remove|uninstall))(\s|$)/,
  /(^|[;&|]\s*|\bsudo\s+)(kill|pkill|killall|reboot|shutdown|mv|cp|chmod|chown|tee|dd|sed\s+-i)(\s|$)/,
  /\s>>?\s*(?!\/dev\/null)[/~.]|--gpu-reset\b/,
];

export function crossCheck(files: readonly ParsedPlaybook[]): PlaybookProblem[] {
  const idsOf = (list: EntryList): Set<string> =>
    new Set(files.flatMap(({ content, declared }) => content?.[list].map(({ id }) => id) ?? declared(list)));
  const known = Object.fromEntries(ENTRY_LISTS.map((list) => [list, idsOf(list)])) as Record<
    EntryList,
    Set<string>
  >;
  const own = files.flatMap((file) => [...unknownReferencesIn(file, known), ...badValuesIn(file)]);
  // Of two duplicates the later one is blamed. Files that are dropped anyway go last, so that they cannot get
  // a good file dropped too.
  const dropped = new Set(own.map(({ path }) => path));
  const validFirst = files.toSorted(
    (first, second) => Number(dropped.has(first.path)) - Number(dropped.has(second.path)),
  );
  return [...own, ...duplicatesAmong(validFirst), ...cyclesAmong(validFirst)];
}

function unknownReferencesIn(
  { content, problemAt }: ParsedPlaybook,
  known: Record<EntryList, Set<string>>,
): PlaybookProblem[] {
  const check = (list: EntryList, position: KeyPath, id: string | undefined): PlaybookProblem[] =>
    id === undefined || known[list].has(id)
      ? []
      : [problemAt(position, describeUnknownId(list, id, known[list]))];
  const checkAll = (list: EntryList, position: KeyPath, ids: readonly string[]): PlaybookProblem[] =>
    ids.flatMap((id, index) => check(list, [...position, index], id));
  return [
    ...(content?.components ?? []).flatMap(({ depends_on: needs }, index) =>
      checkAll("components", ["components", index, "depends_on"], needs),
    ),
    ...(content?.cards ?? []).flatMap(({ family, components, probes, runbook }, index) => [
      ...(isNovel(family) ? [] : check("families", ["cards", index, "family"], family)),
      ...checkAll("components", ["cards", index, "components"], components),
      ...checkAll("probes", ["cards", index, "probes"], probes),
      ...check("runbooks", ["cards", index, "runbook"], runbook),
    ]),
  ];
}

function describeUnknownId(list: EntryList, id: string, known: ReadonlySet<string>): string {
  const meant = known.size <= SUGGESTED_AMONG_MAX ? closest(id, [...known]) : undefined;
  return `No playbook has the ${NOUNS[list]} ${id}.${meant ? ` Did you mean ${meant}?` : ""}`;
}

function badValuesIn({ content, problemAt }: ParsedPlaybook): PlaybookProblem[] {
  const ranges = (content?.cards ?? []).flatMap((card, index) =>
    (["affects_versions", "fixed_in"] as const).flatMap((field) =>
      Object.entries(card[field])
        .filter(([name, range]) => !isRange(name, range))
        .map(([name]) =>
          problemAt(["cards", index, field, name], `\`${field}\` needs a range of versions for ${name}.`),
        ),
    ),
  );
  const probes = (content?.probes ?? []).flatMap(({ id, check }, index) =>
    isDestructive(check) || MUTATING_COMMANDS.some((sign) => sign.test(check))
      ? problemAt(["probes", index, "check"], `The probe ${id} changes something, and a probe may only read.`)
      : [],
  );
  return [...ranges, ...probes];
}

/** Reports every entry whose id an earlier entry has, in any letter case. */
function duplicatesAmong(files: readonly ParsedPlaybook[]): PlaybookProblem[] {
  return ENTRY_LISTS.flatMap((list) => {
    const firsts = new Map<string, () => PlaybookProblem>();
    return files.flatMap(({ content, problemAt }) =>
      (content?.[list] ?? []).flatMap(({ id }, index) => {
        const first = firsts.get(id.toLowerCase())?.();
        if (first)
          return problemAt(
            [list, index],
            `The ${NOUNS[list]} ${id} is a duplicate of ${first.path}:${first.line}.`,
          );
        firsts.set(id.toLowerCase(), () => problemAt([list, index], ""));
        return [];
      }),
    );
  });
}

/** Reports each cycle at the one of its components that comes last in the files. */
function cyclesAmong(files: readonly ParsedPlaybook[]): PlaybookProblem[] {
  const nodes = files.flatMap(({ content, problemAt }) =>
    (content?.components ?? []).map(({ id, depends_on: needs }, index) => ({ id, needs, index, problemAt })),
  );
  const order = new Map(nodes.map(({ id }, position) => [id, position] as const).reverse());
  return cyclesIn(new Map(nodes.map(({ id, needs }) => [id, needs] as const).reverse())).flatMap((cycle) => {
    const last = nodes[cycle.reduce((latest, id) => Math.max(latest, order.get(id) ?? 0), 0)];
    const message = `Components depend on each other in a cycle: ${[...cycle, cycle[0]].join(" → ")}.`;
    return last?.problemAt(["components", last.index, "depends_on"], message) ?? [];
  });
}
