import { expect, test } from "vitest";
import { dashboard, describeInBrowser } from "./browser.js";

describeInBrowser("what is under the pointer", () => {
  test("stays there on Work, in a thread, on the timeline and in the activity", async () => {
    const { page, api, web, director, open } = await dashboard({ agents: ["api", "web", "qa"] });
    const stays = async (control, change, sign) => {
      await control.hover();
      const [element, before] = [await control.elementHandle(), await control.boundingBox()];
      await change();
      await sign.first().waitFor({ state: "attached" });
      expect(Math.abs((await element.boundingBox()).y - before.y)).toBeLessThan(1);
    };
    const button = (name) => page.getByRole("button", { name, exact: true });
    const { id } = await api.request({ to: "web", topic: "First" });
    await open("work");
    await stays(button("Cancel"), () => api.request({ to: "web", topic: "Next", after: [id] }), page.locator(".graph"));
    await stays(button("Cancel").last(), () => web.reply({ id, body: "Done" }), page.locator("main:not(:has(.graph))"));

    await open(`mail/${id}`);
    await stays(button("Reply"), () => api.reply({ id, body: "Thanks" }), page.locator(".prose").getByText("Thanks"));

    await open("timeline");
    await stays(
      page.getByRole("navigation", { name: "Events" }).getByRole("link").first(),
      () => director.send({ to: "qa", body: "Welcome" }),
      page.getByText("director · message.sent"),
    );

    await open();
    const agents = page.getByRole("region", { name: "Activity" }).locator("a.row:has(.avatar)");
    await agents.nth(1).waitFor();
    const above = await agents.first().locator("strong").innerText();
    await stays(agents.last(), () => director.request({ to: above, topic: "Extra" }), page.getByText("Extra"));
  });
});
