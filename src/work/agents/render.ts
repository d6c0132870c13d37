import type { ResultOf } from "../../core/operations/operation.ts";
import { wrap } from "../../core/terminal/layout.ts";
import type { leave, register } from "./operations.ts";

export const renderRegistered = ({ agent }: ResultOf<typeof register>): string => `You are ${agent.name}.`;

export function renderLeft({ agent, released }: ResultOf<typeof leave>): string {
  const tasks = released.map(({ id }) => id).join(", ");
  return wrap(`${agent.name} has left${tasks && `, and given back ${tasks}`}.`);
}
