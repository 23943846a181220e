import { expect, test } from "vitest";
import { checkout } from "../support/checkout.js";
import { dashboard, describeInBrowser } from "./browser.js";

const MARKUP = "<img src=x id=planted onerror=alert(1)>.txt";

describeInBrowser("the Files page", () => {
  test("shows whose changes are whose, and a conflict for as long as it lasts", async () => {
    const team = await checkout(["alice"], { settings: { "stall.seconds": 0 } });
    const { alice, main, box, watch } = team;
    const bob = await team.start("bob", main.worktree("side"));
    await alice.edit("a.txt", "line number 3\n", "hers\n");
    await alice.write(MARKUP, "new\n");
    await bob.edit("a.txt", "line number 3\n", "his\nown\n");
    main.write("b.txt", "a person's\n");
    await watch();

    const { page, faults, open, see } = await dashboard({ box, agents: [], viewport: { width: 390, height: 800 } });
    await open();
    await see("changed 2 files");
    await page.getByText("would not merge").click();
    const rows = async (name) =>
      (await page.getByRole("region", { name }).locator(".row").allInnerTexts()).map((row) => row.replace(/\s+/g, " "));
    await expect
      .poll(() => rows("Conflicts"))
      .toEqual([`conflict a.txt ${main.root}, line 3 ${bob.folder.root}, lines 3–4 alice, bob`]);
    await expect
      .poll(() => rows("Uncommitted changes"))
      .toEqual(
        [`${MARKUP} alice added`, "a.txt alice modified", "b.txt No agent is known modified", "a.txt bob modified"].map(
          (row) => expect.stringContaining(row),
        ),
      );
    expect(await page.locator("main").evaluate((view) => view.scrollWidth)).toBeLessThanOrEqual(390);
    expect(await page.locator("#planted").count()).toBe(0);

    await bob.run("git checkout a.txt");
    await see("No work would conflict");
    expect(faults).toEqual([]);
  });
});
