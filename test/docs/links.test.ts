import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { expect, test } from "vitest";

const filesIn = (folder, ending) =>
  readdirSync(folder, { recursive: true })
    .filter((name) => ending.test(name))
    .map((name) => join(folder, name));
const PAGES = ["README.md", "CONTRIBUTING.md", ...filesIn("docs", /\.md$/)];

const proseOf = (page) => readFileSync(page, "utf8").replace(/^```.*?^```/gms, "");
const linksOf = (page) =>
  [...proseOf(page).matchAll(/\]\(([^)\s]+)\)/g)].map(([, link]) => link).filter((link) => !/^\w+:/.test(link));

/** As GitHub makes them. */
const anchorsOf = (page) =>
  [...proseOf(page).matchAll(/^#+ (.*)/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );

function resolves(page, link) {
  const [path, anchor] = link.split("#");
  const target = path ? join(dirname(page), path) : page;
  return existsSync(target) && (!anchor || anchorsOf(target).includes(anchor));
}

test("every relative link and anchor resolves", () => {
  const broken = PAGES.flatMap((page) =>
    linksOf(page)
      .filter((link) => !resolves(page, link))
      .map((link) => `${page}: ${link}`),
  );
  expect(broken).toEqual([]);
});

test("the index lists every page", () => {
  const listed = ["README.md", ...linksOf("docs/README.md")];
  const pages = filesIn("docs", /\.md$/).map((page) => relative("docs", page));
  expect(pages.filter((page) => !listed.includes(page))).toEqual([]);
});

test("every page that the code names exists", () => {
  const sources = ["src", "scripts", "hooks", "migrations"].flatMap((folder) => filesIn(folder, /\.(ts|mjs|sql)$/));
  const named = sources.flatMap((source) => readFileSync(source, "utf8").match(/\bdocs\/[\w/-]+\.md/g) ?? []);
  expect(named).not.toEqual([]);
  expect(named.filter((page) => !existsSync(page))).toEqual([]);
});
