import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { isToolVisibilityAppOnly } from "@modelcontextprotocol/ext-apps/app-bridge";
import { type Host, open, scratch, serve } from "./harness";

const demo = await serve("--demo");

/** Waits until an element shows some text. */
async function sees(host: Host, selector: string, text: string | RegExp): Promise<void> {
  await host.view.locator(selector).filter({ hasText: text }).waitFor();
}

/** Moves the mouse to a share of the first panel's width. */
async function hover(host: Host, share: number): Promise<void> {
  const area = host.view.locator(".u-over").first();
  const box = await area.boundingBox();
  assert.ok(box);
  await area.hover({ position: { x: share * box.width, y: 20 } });
}

async function drag(host: Host, from: number, to: number): Promise<void> {
  const before = await host.view.locator("#range").innerText();
  await hover(host, from);
  await host.page.mouse.down();
  await hover(host, to);
  await host.page.mouse.up();
  await host.view.locator("#range").filter({ hasNotText: before }).waitFor();
}

test("the data tool is for the page alone", async () => {
  const { tools } = await demo.listTools();
  assert.deepEqual(tools.filter((tool) => isToolVisibilityAppOnly(tool)).map((tool) => tool.name), ["plot_data"]);
});

test("loading, then every stream under one cursor", async (t) => {
  const host = await open(t, demo);
  await sees(host, "#loading", "Drawing");
  await host.plot({ id: "latest" });
  await sees(host, "#range", "18,000 samples");
  assert.equal(await host.view.locator("#loading").isVisible(), false);
  assert.equal(await host.view.locator("#laps button").count(), 10);

  await hover(host, 0.25);
  await sees(host, "#cursor", /^1:1\d:\d\d · [\d.]+ km · lap 3$/);
  const readings = await host.view.locator("output").allInnerTexts();
  assert.equal(readings.filter((text) => /^\d/.test(text)).length, 5, readings.join());
  const cursors = await host.view.locator(".u-cursor-x").evaluateAll((lines) => lines.map((line) => Math.round(line.getBoundingClientRect().left)));
  assert.equal(new Set(cursors).size, 1, cursors.join());
});

test("dragging zooms to single samples, whose figures are the server's", async (t) => {
  const host = await open(t, demo);
  await host.plot({ id: "1001" });
  await drag(host, 0.62, 0.7); // the sprint is at 3:27:00 of 5:12:00
  await drag(host, 0.58, 0.5);
  await sees(host, "p.muted #detail", "Every sample is drawn");

  await host.view.getByRole("button", { name: "Ask about this range" }).click();
  await sees(host, "#ask", "Sent");
  const [, from, to] = /^What happened in activity 1001 from (\S+) to (\S+)\?$/.exec(host.messages.join()) ?? [];
  await sees(host, "#range", `${from}–${to}`);

  // The message's range, read as rows, gives the figures on show.
  const page = await demo.callTool({ name: "get_streams", arguments: { id: "1001", mode: "page", keys: ["watts"], from, to } });
  const text = page.content.map((part) => (part.type === "text" ? part.text : "")).join();
  const watts = [...text.matchAll(/^\d+,(\d+)$/gm)].map((row) => Number(row[1]));
  const mean = watts.slice(1).reduce((sum, w) => sum + w) / (watts.length - 1);
  await sees(host, "#range", `${watts.length} samples`);
  assert.equal(await host.view.locator("[data-key=watts] .figures").innerText(), `avg ${Math.round(mean)} · min ${Math.min(...watts)} · max 1,120`);
  await hover(host, watts.indexOf(1120) / (watts.length - 1));
  await sees(host, "[data-key=watts] output", /^1,120$/);
});

test("laps, buttons and the distance axis", async (t) => {
  const host = await open(t, demo);
  await host.plot({ id: "1002", keys: ["pace", "hr"] });
  const click = (name: string): Promise<void> => host.view.getByRole("button", { name, exact: true }).click();
  await click("Zoom to lap 2");
  await sees(host, "#range", /distance 0\.80 km/);
  await click("Zoom out");
  await sees(host, "#laps", "123");
  await click("Distance");
  await sees(host, "[aria-pressed=true]", "Distance");
  await click("Whole activity");
  await sees(host, "#range", /^0:00:00–/);
  assert.equal(await host.view.locator("#out").isDisabled(), true);
  await hover(host, 0.25);
  await sees(host, "[data-key=velocity_smooth] output", /^3:\d\d/);
});

test("dark and narrow", async (t) => {
  const host = await open(t, demo);
  await host.plot({ id: "1001" });
  await sees(host, "#title", "Long ride");
  await host.page.evaluate(() => window.bridge.setHostContext({ theme: "dark" }));
  await host.page.setViewportSize({ width: 380, height: 1200 });
  const body = host.view.locator("[data-theme=dark] body");
  assert.equal(await body.evaluate((b) => getComputedStyle(b).backgroundColor), "rgb(27, 30, 35)");
  await host.page.frames()[1]?.waitForFunction(() => document.documentElement.scrollWidth <= 380 && innerWidth === 380);
});

test("other charts come as their image", async (t) => {
  const host = await open(t, demo);
  await host.plot({ chart: "zones" });
  const picture = host.view.getByAltText("Time in zones");
  assert.ok(await picture.evaluate((img: HTMLImageElement) => img.decode().then(() => img.naturalWidth >= 800)));
  assert.equal(await picture.isVisible(), true);
});

test("an error is shown without the model's next call", async (t) => {
  const host = await open(t, demo);
  await host.plot({ id: "42" });
  await sees(host, "[role=alert]", "42 was not found");
  assert.doesNotMatch(await host.view.locator("body").innerText(), /Try:|Drawing/);
});

test("a failing host leaves the image, a retry and the message to paste", async (t) => {
  const host = await open(t, demo);
  const relay = host.relay;
  host.relay = () => Promise.reject(new Error("the server is away"));
  await host.plot({ id: "1003" });
  await sees(host, "[role=alert]", "the server is away");
  assert.equal(await host.view.locator("#picture").isVisible(), true);

  host.relay = relay;
  host.takesMessages = false;
  await host.view.getByRole("button", { name: "Try again" }).click();
  await host.view.getByRole("button", { name: "Ask about this range" }).click();
  await sees(host, "[role=alert]", "activity 1003 from 0:00:00");
  assert.equal(await host.view.locator("#picture").isVisible(), false);
});

test("a late answer does not replace a newer one", async (t) => {
  const host = await open(t, demo);
  await host.plot({ id: "1001" });
  await sees(host, "#range", "18,000 samples");
  const relay = host.relay;
  let release = (): void => {};
  const held = new Promise<void>((resolve) => (release = resolve));
  host.relay = async (params) => {
    host.relay = relay;
    const result = await relay(params);
    await held;
    return result;
  };
  await host.view.getByRole("button", { name: "Zoom to lap 2" }).click();
  await host.view.getByRole("button", { name: "Zoom to lap 3" }).click();
  await sees(host, "#range", /^1:00:00/);
  release();
  await hover(host, 0.5);
  await host.view.getByRole("button", { name: "Ask about this range" }).click();
  await sees(host, "#ask", "Sent");
  assert.match(host.messages.join(), /from 1:00:00/);
});

test("a name stays text", async (t) => {
  const name = `<img src=x onerror="document.title=1"></script><b>`;
  const points = Array.from({ length: 50 }, (_, i) => `<trkpt lat="${50 + i / 1e4}" lon="8"><ele>${100 + i}</ele><time>2026-03-01T08:00:${10 + i}Z</time></trkpt>`);
  const file = join(scratch, "ride.gpx");
  writeFileSync(file, `<gpx version="1.1"><trk><name><![CDATA[${name}]]></name><trkseg>${points.join("")}</trkseg></trk></gpx>`);
  const host = await open(t, await serve("--archive", file));
  await host.plot({});
  await sees(host, "#range", "50 samples");
  assert.equal(await host.view.locator("#title").innerText(), name);
});
