import { store, stored } from "../data/storage.js";

const STORED_THEME = "postbook.theme";
const system = matchMedia("(prefers-color-scheme: dark)");

export function applyTheme(): void {
  document.documentElement.style.colorScheme = stored(STORED_THEME) ?? "";
}

/** Going back to the system's theme means following the system again. */
export function toggleTheme(): void {
  const opposite = system.matches ? "light" : "dark";
  if (stored(STORED_THEME) === opposite) store(STORED_THEME, null);
  else store(STORED_THEME, opposite);
  applyTheme();
}
