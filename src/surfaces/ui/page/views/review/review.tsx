import type { JSX } from "preact";
import { useQuery } from "../../data/hooks.ts";
import { selectedTab, Tabs, View } from "../../parts/layout.tsx";
import { Cases } from "./cases.tsx";
import { Rules } from "./rules.tsx";
import { Waiting } from "./waiting.tsx";

const TABS = { waiting: "Waiting", rules: "Rules", cases: "Cases" };

export function Review(): JSX.Element {
  const tab = selectedTab(TABS, useQuery().query.tab, "waiting");
  const notes = {
    waiting: (
      <>
        <kbd>j</kbd> <kbd>k</kbd> move, <kbd>a</kbd> accepts, <kbd>r</kbd> rejects
      </>
    ),
    rules: "The lines that every agent reads at its start",
    cases: "Investigations that a person has reviewed, the latest first",
  };
  return (
    <View
      title="Review"
      note={notes[tab]}
      actions={<Tabs label="List" parameter="tab" names={TABS} current={tab} />}
    >
      {tab === "waiting" && <Waiting />}
      {tab === "rules" && <Rules />}
      {tab === "cases" && <Cases />}
    </View>
  );
}
