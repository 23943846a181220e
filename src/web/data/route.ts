import { Cell } from "./cell.js";

/** `#/page/id?name=value` */
export interface Route {
  page: string;
  id?: string;
  params: Record<string, string | undefined>;
}

export const route = new Cell<Route>({ page: "", params: {} });

export function link(page: string, id?: string, params: Record<string, string | number | undefined> = {}): string {
  const given = Object.entries(params).flatMap(([name, value]) => (value ? [[name, String(value)]] : []));
  const query = given.length > 0 ? `?${new URLSearchParams(given)}` : "";
  return `#/${page}${id ? `/${encodeURIComponent(id)}` : ""}${query}`;
}

export function go(address: string): void {
  location.hash = address;
}

/** For typing and dragging, which should not fill the history. */
export function replace(address: string): void {
  location.replace(address);
  route.set(parse(address));
}

export function watchAddress(): void {
  const read = (): void => route.set(parse(location.hash));
  read();
  addEventListener("hashchange", read);
}

function parse(hash: string): Route {
  const [, page = "", id, query] = /^#\/([^/?]*)(?:\/([^?]*))?(?:\?(.*))?$/.exec(hash) ?? [];
  // Unlike decodeURIComponent, this accepts a link that was cut short.
  const decoded = new URLSearchParams(`id=${id ?? ""}`).get("id") || undefined;
  return { page, id: decoded, params: Object.fromEntries(new URLSearchParams(query)) };
}
