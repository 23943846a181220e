import type { RefObject } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { Refusal } from "../../data/client.js";
import type { Screen } from "./screen.js";

/** Loads xterm.js, which is larger than the rest of the page, and opens it in `element`. */
export function useScreen(): { element: RefObject<HTMLDivElement | null>; screen?: Screen; error?: Refusal } {
  const element = useRef<HTMLDivElement>(null);
  const [state, setState] = useState<{ screen?: Screen; error?: Refusal }>({});
  useEffect(() => {
    let screen: Screen | undefined;
    import("./screen.js").then(
      ({ Screen }) => {
        if (!element.current) return;
        screen = new Screen(element.current);
        setState({ screen });
      },
      () => setState({ error: new Refusal("unloaded", "The terminal could not be loaded.", "Reload the page.") }),
    );
    return () => screen?.dispose();
  }, []);
  return { element, ...state };
}
