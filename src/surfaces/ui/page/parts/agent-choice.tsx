import type { JSX } from "preact";
import { byName, type SnapshotAgent } from "../data/agents.ts";
import { useLive } from "../data/live.tsx";
import { Choices } from "./forms.tsx";

export const EVERYBODY = "all";

interface AgentChoiceProps {
  name: string;
  chosen?: string;
  offersEverybody?: boolean;
  only?(agent: SnapshotAgent): boolean;
}

/** A list of the board's agents, each with its state and the tasks that it holds. */
export function AgentChoice({
  name,
  chosen,
  offersEverybody,
  only = () => true,
}: AgentChoiceProps): JSX.Element {
  const agents = useLive().snapshot?.agents ?? [];
  const names = agents
    .filter(only)
    .map((agent) => agent.name)
    .sort(byName);
  function labelOf(choice: string): string {
    if (choice === EVERYBODY) return "All that are not gone";
    const agent = agents.find((one) => one.name === choice);
    return agent ? `${choice} (${[agent.state, ...agent.tasks].join(", ")})` : choice;
  }
  return (
    <Choices
      name={name}
      chosen={chosen}
      choices={offersEverybody ? [EVERYBODY, ...names] : names}
      labelOf={labelOf}
    />
  );
}
