// The streams chart: zooming, laps, pauses and standing still.
import assert from "node:assert/strict";
import { basename } from "node:path";
import { test } from "node:test";
import { demo, type Host, open, serve } from "./harness";
import { recorded, run } from "./recordings";
import { across, assertReadable, click, drag, go, hover, labels, readings } from "./steps";
import { sees, shapes, shareOf, textOf } from "./steps";

/** 36 laps, of which every second is a rest and the third a walk. */
const repeats = run(
  "repeats",
  Array.from({ length: 36 }, (_, i) => [i % 2 === 1 ? [30, 0, 120] : [i === 0 ? 600 : 50, i === 2 ? 1.25 : 4, 150]]),
);
/** One lap of 2.5 km, with a stop, and with the highest heart rate in its last half kilometre. */
const treadmill = run("treadmill", [[[250, 4, 150], [250, 4, 160], [140, 4, 171], [300, 0, 171], [5, 4, 171]]]);

async function assertStanding(host: Host): Promise<void> {
  const [[floor], [shade], lines] = await Promise.all([
    shapes(host, "floor"),
    shapes(host, "standing"),
    shapes(host, "line"),
  ]);
  assert.ok(floor && shade && shade.width > 0.8 * floor.width, "the pace panel is shaded");
  const paces = lines.filter((line) => line.top < floor.bottom);
  assert.ok(paces.every((line) => line.width < 0.2 * floor.width), "no steady pace is drawn");
  assert.ok((await labels(host)).includes("standing"), "there is a legend");
  await hover(host, 0.5);
  assert.equal((await readings(host))[0], "standing");
}

for (const file of [repeats, ...recorded("swim-pool-fr935.fit")]) {
  test(`a rest is shown as standing: ${basename(file)}`, async (t) => {
    const host = await open(t, await serve("--archive", file));
    await host.plot({});
    await go(host, "Zoom to lap 2");
    await assertStanding(host);
    assert.ok((await labels(host)).includes("standing still"));
  });

  test(`any of 36 laps can be picked on a phone: ${basename(file)}`, async (t) => {
    const host = await open(t, await serve("--archive", file), "phone");
    await host.plot({});
    await assertReadable(host, "36 laps");
    const controls = host.view.locator("button, select").filter({ visible: true });
    const widths = await controls.evaluateAll((all) => all.map((control) => control.clientWidth));
    assert.ok(Math.min(...widths) >= 24, widths.join());

    const list = host.view.getByRole("combobox", { name: "Lap" });
    assert.equal(await list.locator("option:enabled").count(), 36);
    await host.redrawn(() => list.selectOption("Lap 23"));
    await sees(host, "#range", /^Lap 23 /);
    await go(host, "Later");
    await sees(host, "#range", /^Lap 24 /);
    await host.page.touchscreen.tap(...(await across(host, 0.5)));
    await sees(host, "#card .where", "lap 24");
  });
}

for (const file of [treadmill, ...recorded("run-treadmill-pauses-fr945.fit")]) {
  test(`a stop is shown as standing, and a partial split is marked: ${basename(file)}`, async (t) => {
    const host = await open(t, await serve("--archive", file));
    await host.plot({});
    await drag(host, "11:05", "11:56");
    await assertStanding(host);

    await host.plot({ chart: "laps", keys: ["hr"] });
    const texts = await labels(host);
    assert.ok(texts.includes("partial") && texts.includes("171"), texts.join());
    assert.match(texts.join(), /highest 16\d .*not counting 171 \(part of km \d+\)/);
    const [[hollow], [whole]] = [await shapes(host, "partial"), await shapes(host, "bars")];
    assert.ok(hollow && whole && hollow.left >= whole.right && hollow.top < whole.top);
  });
}

for (const file of [repeats, ...recorded("run-track-intervals-fr25.fit")]) {
  test(`a lap has the pace that a query gives: ${basename(file)}`, async (t) => {
    const client = await serve("--archive", file);
    const host = await open(t, client);
    await host.plot({});
    await go(host, "Zoom to lap 3");
    const query = { id: "latest", select: ["avg(pace)"], from: "lap 3", to: "lap 3" };
    const answer = textOf(await client.callTool({ name: "query_streams", arguments: query }));
    const pace = /(\d+:\d\d) \/km/.exec(answer)?.[1];
    assert.match((await labels(host)).find((text) => text.startsWith("avg ")) ?? "", new RegExp(`^avg ${pace} `));
  });
}

test("a lap that is partly on show opens whole, and keeps the focus", async (t) => {
  const host = await open(t, demo);
  await host.plot({ id: "1001" });
  await drag(host, "0:47:00", "1:43:00");
  await host.redrawn(() => host.view.getByRole("button", { name: "Zoom to lap 2" }).press("Enter"));
  await sees(host, "#range", /^Lap 2 · 0:30:00–0:59:59/);
  assert.deepEqual((await labels(host)).filter((text) => /^(Lap|[123])$/.test(text)), ["Lap", "2"]);
  assert.equal(await host.view.locator(":focus").getAttribute("aria-label"), "Zoom to lap 2");

  await host.page.keyboard.press("Tab");
  await host.page.keyboard.press("End");
  await sees(host, "#card .where", /^0:59:5\d/);
  await host.redrawn(() => host.view.locator("#whole").press("Enter"));
  assert.equal(await host.view.locator(":focus").getAttribute("id"), "whole");
});

test("the whole activity has all five panels, whatever the first range lacked", async (t) => {
  const host = await open(t, demo);
  await host.plot({ id: "1001", from: "2:22:00", to: "2:24:00" });
  await sees(host, "#range", "2:22:00–2:24:00");
  await go(host, "Whole activity");
  await sees(host, "#range", "18,000 samples");
  assert.equal((await shapes(host, "line")).length, 5);
  await assertReadable(host, "the whole ride"); // the last time label too
});

test("a pause has no readings, and an empty panel stays in line", async (t) => {
  const host = await open(t, demo);
  await host.plot({ id: "1001" });
  for (const time of ["2:32:00", "2:40:00"]) {
    await hover(host, await shareOf(host, time));
    await sees(host, "#card .where", /^paused 2:\d\d:\d\d–2:4\d:\d\d/);
    assert.deepEqual(await readings(host), Array(5).fill("no reading"));
  }

  const assertAligned = async (): Promise<void> => {
    const floors = await shapes(host, "floor");
    assert.equal(floors.length, 5);
    assert.equal(new Set(floors.map(({ left, right }) => `${left} ${right}`)).size, 1);
    const label = await host.view.locator("#scene text", { hasText: "2:23:00" }).boundingBox();
    const [place] = await across(host, await shareOf(host, "2:23:00"));
    assert.ok(label && Math.abs(label.x + label.width / 2 - place) < 2);
  };
  await drag(host, "2:21:00", "2:26:00");
  await assertAligned();
  await host.plot({ id: "1001", from: "2:22:00", to: "2:24:00" }); // where cadence is surely empty
  assert.ok((await labels(host)).includes("no readings"));
  await assertAligned();
});

test("the caption's warnings are in the view", async (t) => {
  const host = await open(t, demo);
  const caption = textOf(await host.plot({ id: "1002", keys: "hr,watts" }));
  const warnings = await host.view.locator("#warnings li").allInnerTexts();
  assert.deepEqual(warnings, caption.match(/^⚠️.*/gm));
  assert.match(warnings.join(), /no readings of power/);
});

test("dragging zooms to single samples, whose figures are the server's", async (t) => {
  const host = await open(t, demo);
  await host.plot({ id: "1001", keys: ["power"] });
  await drag(host, "3:15:00", "3:40:00");
  await drag(host, "3:28:00", "3:26:00"); // the sprint is at 3:27:00
  await sees(host, "#detail", "Every sample is drawn");
  await click(host, "Ask about this range");
  await sees(host, "#ask", "Sent");
  const [, from, to] = /^What happened in activity 1001 from (\S+) to (\S+)\?$/.exec(host.messages.join()) ?? [];

  // The message's range, read as rows, gives the figures on show.
  const rows = { id: "1001", mode: "page", keys: ["watts"], from, to };
  const page = textOf(await demo.callTool({ name: "get_streams", arguments: rows }));
  const watts = [...page.matchAll(/^\d+,(\d+)$/gm)].map((row) => Number(row[1]));
  const mean = watts.slice(1).reduce((sum, w) => sum + w) / (watts.length - 1);
  await sees(host, "#range", `${watts.length} samples`);
  await sees(host, "#scene text", `avg ${Math.round(mean)} · min ${Math.min(...watts)} · max 1,120`);
  await hover(host, watts.indexOf(1120) / (watts.length - 1));
  assert.deepEqual(await readings(host), ["1,120"]);
});

test("the buttons and the distance axis", async (t) => {
  const host = await open(t, demo);
  await host.plot({ id: "1002", keys: ["pace", "hr"] });
  await go(host, "Zoom to lap 2");
  await sees(host, "#range", /distance 0\.80 km/);
  await go(host, "Zoom out");
  assert.equal(await host.view.locator("#links button").count(), 3);
  await go(host, "Distance");
  await sees(host, "[aria-pressed=true]", "Distance");
  await go(host, "Whole activity");
  assert.equal(await host.view.locator("#out").isDisabled(), true);
  await hover(host, 0.25);
  assert.match((await readings(host))[0] ?? "", /^3:\d\d/);
});
