import { useRef } from "preact/hooks";

/** What a page shows when its link names nothing: the first of its list, which stays on show when others come before it. */
export function useFirst(ids: string[] | undefined): string | undefined {
  const first = useRef<string | undefined>(undefined);
  if (ids && !ids.includes(first.current as string)) first.current = ids[0];
  return first.current;
}
