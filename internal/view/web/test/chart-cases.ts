// Every chart: on both screens and in both themes, pointed at, and asked about.
import assert from "node:assert/strict";
import { test } from "node:test";
import { demo, type Host, open } from "./harness";
import { across, assertReadable, click, readings, sees, setTheme, textOf } from "./steps";

const charts: Record<string, Record<string, unknown>> = {
  streams: { id: "1001" },
  laps: { id: "1002", chart: "laps" },
  zones: { id: "1001", chart: "zones" },
  curve: { id: "1001", chart: "curve" },
  route: { id: "1001", chart: "route" },
  compare: { id: "1002", against: "1003" },
  fitness: { chart: "fitness" },
  periods: { chart: "curve", after: "30d", against: "previous" },
  season: { id: "1001", chart: "curve", after: "60d" },
  totals: { chart: "trend", select: ["distance", "pace"], group_by: "week", sport: "run", after: "120d" },
  stacked: { chart: "trend", select: ["share"], group_by: "month,zone(heartrate)", after: "120d" },
  ranking: { chart: "trend", select: ["tss"], group_by: "activity", sort: "tss", limit: 6, after: "60d" },
};

/** The characters of a result from which Claude Desktop diverts it. */
const hostLimit = 150_000;

for (const screen of ["desktop", "phone"] as const) {
  test(`every chart can be read and pointed at, in both themes: ${screen}`, async (t) => {
    const host = await open(t, demo, screen);
    const relay = host.relay;
    host.relay = async (params) => {
      const result = await relay(params);
      assert.ok(JSON.stringify(result).length < hostLimit);
      return result;
    };
    for (const [name, args] of Object.entries(charts)) {
      const result = await host.plot(args);
      assert.ok(JSON.stringify(result).length < hostLimit && result.content[0]?.type === "image", name);
      for (const theme of ["dark", "light"] as const) {
        await setTheme(host, theme);
        await assertReadable(host, `${name}, ${theme}`);
        await host.shoot(`${name} ${screen} ${theme}`);
      }
      await host.view.locator("#scene").press("Shift+ArrowRight");
      assert.match((await readings(host)).join(), /\d/, name);
      const card = await host.view.locator("#card").boundingBox();
      assert.ok(card && card.x >= 0 && card.x + card.width <= (host.page.viewportSize()?.width ?? 0), name);
    }
  });
}

test("no word covers a route, and its track can be pointed at", async (t) => {
  const host = await open(t, demo);
  await host.plot({ id: "1001", chart: "route" });
  const { bottom, top, x, y } = await host.view.locator("#scene").evaluate((svg) => {
    const track = [...svg.querySelectorAll('path[stroke-width="3.5"]')].map((path) => path.getBoundingClientRect());
    const words = [...svg.querySelectorAll("text")].map((text) => text.getBoundingClientRect().top);
    const { x = 0, y = 0 } = track[20] ?? {};
    return { bottom: Math.max(...track.map((box) => box.bottom)), top: Math.min(...words), x, y };
  });
  assert.ok(bottom < top);
  await host.page.mouse.move(x, y);
  await sees(host, "#card .where", /^\d:\d\d:\d\d · [\d.]+ km · lap \d+$/);
});

/** Presses one of the card's buttons, and returns the message. */
async function ask(host: Host, about: string): Promise<string> {
  const before = host.messages.length;
  await click(host, `Ask about ${about}`);
  await host.view.locator("#card button", { hasText: "Sent" }).nth(before).waitFor();
  return host.messages.at(-1) ?? "";
}

test("a day in the fitness chart offers its activity and its week", async (t) => {
  const host = await open(t, demo);
  const listed = textOf(await demo.callTool({ name: "get_activity", arguments: { id: "1001" } }));
  const date = new Date(`${/\d+ \w{3} \d{4}/.exec(listed)?.[0]} UTC`);
  const day = (after: number): string => new Date(date.getTime() + after * 86_400_000).toISOString().slice(0, 10);
  await host.plot({ chart: "fitness", after: day(-19), before: day(1) });
  const last = await across(host, 0.98);
  await host.page.mouse.move(...last);
  await sees(host, "#card", /Long ride in the hills.*Ask about this activity/s);
  await host.page.mouse.click(...last);
  assert.equal(await ask(host, "this activity"), "What happened in activity 1001?");
  const monday = -((date.getUTCDay() + 6) % 7);
  const week = `from ${day(monday)} up to and including ${day(monday + 6)}`;
  assert.equal(await ask(host, "this week"), `How did my training go ${week}?`);
});

test("a week or an activity of a trend offers to ask about it", async (t) => {
  const host = await open(t, demo);
  await host.plot({ chart: "trend", select: "duration", group_by: "week", after: "60d" });
  await host.page.mouse.click(...(await across(host, 0.5)));
  const monday = /^week from (\S+)$/.exec(await host.view.locator("#card .where").innerText())?.[1];
  assert.match(await ask(host, "this week"), new RegExp(`^How did my training go from ${monday} up to`));

  await host.plot({ chart: "trend", select: "distance", group_by: "activity", sport: "ride", after: "30d" });
  await host.page.mouse.click(...(await across(host, 0.99)));
  await sees(host, "#card .where", "Long ride in the hills");
  await click(host, "Ask about this activity");
  await sees(host, "#card button", "Sent");
  assert.equal(host.messages.at(-1), "What happened in activity 1001?");
});

test("a best on a season's curve offers the activity that set it, to a finger", async (t) => {
  const host = await open(t, demo, "phone");
  const args = { after: "60d", sport: "ride" };
  const records = textOf(await demo.callTool({ name: "get_records", arguments: args }));
  await host.plot({ chart: "curve", after: args.after });
  await host.page.touchscreen.tap(...(await across(host, 0.04)));
  await sees(host, "#card .where", "Best 5s");
  const id = /^What happened in activity (\w+),/.exec(await ask(host, "this effort"))?.[1];
  const watts = (await readings(host))[0]?.split(" ")[0];
  assert.match(records, new RegExp(`^5s\\|${watts}\\b.*\\b${id}\\b`, "m"));
});
