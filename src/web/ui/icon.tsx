import type { VNode } from "preact";

const PATHS = {
  home: "M4 11l8-7 8 7v9h-5.5v-6h-5v6H4z",
  team: "M9 11a3.5 3.5 0 100-7 3.5 3.5 0 000 7zM2.5 20a6.5 6 0 0113 0M16 4.5a3.5 3.5 0 010 6.2M18.5 14.8a6 6 0 013 5.2",
  mail: "M3 5.5h18v13H3zM3.5 6.5l8.5 7 8.5-7",
  lock: "M5 11h14v9H5zM8 11V8a4 4 0 018 0v3",
  file: "M6 3h8l4 4v14H6zM14 3v4h4M9 12.5h6M9 16.5h6",
  seal: "M12 3l7 3v6c0 4-3 7.5-7 9-4-1.5-7-5-7-9V6zM9 12l2.2 2.2L15 10",
  board: "M4 4h16v16H4zM8 9h8M8 12.5h8M8 16h4",
  timeline: "M3 6h9M8 12h13M5 18h10M16 6h2M3 12h1M19 18h2",
  plug: "M9 3v5M15 3v5M6 8h12v4a6 6 0 01-12 0zM12 18v3",
  terminal: "M3 5h18v14H3zM7 9.5l3 2.5-3 2.5M12.5 15H17",
  branch: "M7 4v16M17 9a2.5 2.5 0 100-5 2.5 2.5 0 000 5zM17 9c0 5-10 3-10 8",
  play: "M7 5l12 7-12 7z",
  pause: "M8.5 5v14M15.5 5v14",
  pen: "M4 20l1-4.5L16.5 4 20 7.5 8.5 19zM14 6.5l3.5 3.5",
  check: "M5 12.5l4.5 4.5L19 7.5",
  close: "M6 6l12 12M18 6L6 18",
  search: "M10.5 17a6.5 6.5 0 100-13 6.5 6.5 0 000 13zM15.5 15.5L20 20",
  theme: "M20 14.5A8.5 8.5 0 019.5 4 8.5 8.5 0 1020 14.5z",
  keys: "M3 6h18v12H3zM7 10h.1M12 10h.1M17 10h.1M8 14.5h8",
  leave: "M10 4H5v16h5M10 12h10M16 8l4 4-4 4",
} as const;

export type IconName = keyof typeof PATHS;

export function Icon({ name }: { name: IconName }): VNode {
  return (
    <svg class="icon" viewBox="0 0 24 24" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}

export function IconButton({ name, label, onClick }: { name: IconName; label: string; onClick(): void }): VNode {
  return (
    <button type="button" class="quiet square" aria-label={label} title={label} onClick={onClick}>
      <Icon name={name} />
    </button>
  );
}
