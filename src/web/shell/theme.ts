const STORED_THEME = "postbook.theme";
const system = matchMedia("(prefers-color-scheme: dark)");

export function applyTheme(): void {
  document.documentElement.style.colorScheme = localStorage.getItem(STORED_THEME) ?? "";
}

/** Going back to the system's theme means following the system again. */
export function toggleTheme(): void {
  const opposite = system.matches ? "light" : "dark";
  if (localStorage.getItem(STORED_THEME) === opposite) localStorage.removeItem(STORED_THEME);
  else localStorage.setItem(STORED_THEME, opposite);
  applyTheme();
}
