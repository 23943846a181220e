import type { VNode } from "preact";
import { useQuery } from "../data/use-query.js";
import { bind } from "./form.js";

interface Props {
  value: string;
  /** Those who have the work now, and those who wait for it. */
  holders: string[];
  askers: string[];
  onChoose(name: string): void;
}

/** Who takes work over. Nobody is chosen beforehand. */
export function HeirField({ value, holders, askers, onChoose }: Props): VNode {
  const agents = useQuery("listAgents", {}).data?.agents.filter(({ name }) => !holders.includes(name)) ?? [];
  return (
    <label>
      Agent that takes over
      <select class="wide" required {...bind(value, onChoose)}>
        <option value="">Choose one</option>
        {agents.map(({ name, online }) => (
          <option key={name} value={name}>
            {[name, !online && "(offline)", askers.includes(name) && "(it asked for the work)"]
              .filter(Boolean)
              .join(" ")}
          </option>
        ))}
      </select>
    </label>
  );
}
