import type { ComponentChildren, VNode } from "preact";
import type { Loading } from "../data/use-query.js";
import { IconButton } from "./icon.js";

export function Problem({ error }: { error?: { message: string; hint?: string; dismiss?(): void } }): VNode | null {
  if (!error) return null;
  return (
    <p class="notice bad cluster" role="alert">
      <span class="grow verbatim">
        <strong>{error.message}</strong> {error.hint}
      </span>
      {error.dismiss && <IconButton name="close" label="Hide this error" onClick={error.dismiss} />}
    </p>
  );
}

/** What has been loaded stays on show while the server cannot be reached. */
export function Loaded<Data>({
  from,
  children,
}: {
  from: Loading<Data>;
  children(data: Data): ComponentChildren;
}): VNode {
  const { data, error } = from;
  const isCoveredByBanner = data !== undefined && error?.code === "unreachable";
  return (
    <>
      {!isCoveredByBanner && <Problem error={error} />}
      {data !== undefined && children(data)}
      {data === undefined && !error && <p class="loading">Loading…</p>}
    </>
  );
}
