import { expect, test } from "vitest";
import { dashboard, describeInBrowser } from "./browser.js";

describeInBrowser("a draft", () => {
  test("that the browser has no room for outlasts Esc, says so, and is not lost to a reload unasked", async () => {
    const { page, faults, open, see, press } = await dashboard();
    await open();
    await page.evaluate(() => {
      for (let size = 2 ** 22; size >= 1; size /= 2)
        try {
          localStorage.setItem(`filler ${size}`, "x".repeat(size));
        } catch {
          // The next is smaller.
        }
    });
    const [body, letter] = [page.getByRole("textbox", { name: "Message" }), "A letter. ".repeat(20)];
    await press("Compose");
    await body.fill(letter);
    await see("will not outlast a reload");
    await page.keyboard.press("Escape");
    await page.evaluate(() => location.reload());
    await expect.poll(() => faults).toEqual(["alert: "]);
    await press("Compose");
    expect(await body.inputValue()).toBe(letter);
  });

  test("leaves the line ends that were not touched as they are", async () => {
    const { page, api, director, open, see, press } = await dashboard();
    const { keyboard } = page;
    await api.boardWrite({ key: "plan", value: "a\r\nb\nc\rd\r\ne" });
    await open("board");
    await press("Edit");
    await page.getByLabel("Value").press("Control+End");
    await keyboard.type("f\ng");
    await keyboard.press("Control+Home");
    await keyboard.type("xy");
    await press("Write");
    await see("Wrote version 2");
    expect((await api.boardRead({ key: "plan" })).value).toBe("xya\r\nb\nc\rd\r\nef\r\ng");

    await director.profile({ agent: "api", charter: "a\rb\nc" });
    await open("team/api");
    await page.getByLabel("Charter").press("Control+Home");
    for (const key of ["ArrowDown", "Delete"]) await keyboard.press(key);
    await press("Save");
    await see("Saved");
    expect((await director.profile({ agent: "api" })).agent.charter).toBe("a\r\r\nc");
  });
});
