// The page and its host: what arrives, what fails, and what is sent back.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { isToolVisibilityAppOnly } from "@modelcontextprotocol/ext-apps/app-bridge";
import { demo, open, scratch, serve } from "./harness";
import { assertReadable, click, hover, labels, readings, sees, shapes } from "./steps";

test("the data tool is for the page alone", async () => {
  const { tools } = await demo.listTools();
  assert.deepEqual(tools.filter((tool) => isToolVisibilityAppOnly(tool)).map((tool) => tool.name), ["plot_data"]);
});

test("a host that strips _meta gets the interactive view", async (t) => {
  const host = await open(t, demo);
  await sees(host, "#loading", "Drawing");
  await host.plot({ id: 1001, max_tokens: 1500 });
  await sees(host, "#range", "18,000 samples");
  assert.equal(await host.view.locator("#loading, #picture").filter({ visible: true }).count(), 0);

  await hover(host, 0.25);
  await sees(host, "#card .where", /^1:1\d:\d\d · [\d.]+ km · lap 3$/);
  assert.equal((await readings(host)).filter((text) => /^\d/.test(text)).length, 5);
});

test("the view is of the activity in the image, though another has become the latest", async (t) => {
  const host = await open(t, demo);
  const result = await demo.callTool({ name: "plot", arguments: { id: "1002" } });
  await host.page.evaluate(async (json) => {
    await window.bridge.sendToolResult(JSON.parse(json)); // and in the wrong order
    await window.bridge.sendToolInput({ arguments: { id: "latest" } });
  }, JSON.stringify({ content: result.content }));
  await sees(host, "#title", "Track");
});

test("a host that passes _meta need not pass the input, and a new width gets a new layout", async (t) => {
  const host = await open(t, demo);
  Object.assign(host, { passesMeta: true, passesInput: false });
  await host.plot({ id: "1002", chart: "laps" });
  assert.ok((await labels(host)).includes("Laps (a longer one is wider)"));
  await host.redrawn(() => host.page.setViewportSize({ width: 320, height: 1400 }));
  await assertReadable(host, "laps at 320 px");
});

test("an error has an athlete's names for streams, and no call for the model", async (t) => {
  const host = await open(t, demo);
  await host.send({ id: "1002", keys: ["watts"] });
  await sees(host, "[role=alert]", /no readings of power here; it has .*pace, heart rate/);
  assert.doesNotMatch(await host.view.locator("body").innerText(), /Try:|Drawing|watts|heartrate|_/);
});

test("a failing host leaves the image, a retry and the message to paste", async (t) => {
  const host = await open(t, demo);
  const relay = host.relay;
  host.relay = () => Promise.reject(new Error("the server is away"));
  await host.send({ id: "1003" });
  await sees(host, "[role=alert]", "the server is away");
  const picture = host.view.locator("#picture");
  assert.ok(await picture.evaluate((img: HTMLImageElement) => img.decode().then(() => img.naturalWidth >= 800)));
  assert.equal(await picture.isVisible(), true);

  host.relay = relay;
  host.takesMessages = false;
  await host.redrawn(() => click(host, "Try again"));
  await click(host, "Ask about this range");
  await sees(host, "[role=alert]", "activity 1003 from 0:00:00");
  assert.equal(await picture.isVisible(), false);
});

test("a late answer does not replace a newer one", async (t) => {
  const host = await open(t, demo);
  await host.plot({ id: "1001", keys: ["hr"] });
  const relay = host.relay;
  let release = (): void => {};
  const held = new Promise<void>((resolve) => (release = resolve));
  host.relay = async (params) => {
    host.relay = relay;
    const result = await relay(params);
    await held;
    return result;
  };
  await click(host, "Zoom to lap 2");
  await host.redrawn(() => click(host, "Zoom to lap 3"));
  release();
  await hover(host, 0.5);
  await click(host, "Ask about this range");
  await sees(host, "#ask", "Sent");
  assert.match(host.messages.join(), /from 1:00:00/);
});

test("a name stays text, and out of the messages", async (t) => {
  const name = `<img src=x onerror="document.title=1"></script><b>朝`;
  const points = Array.from({ length: 50 }, (_, i) => {
    return `<trkpt lat="${50 + i / 1e4}" lon="8"><ele>${100 + i}</ele><time>2026-03-01T08:00:${10 + i}Z</time></trkpt>`;
  });
  const file = join(scratch, "ride.gpx");
  const track = `<trk><name><![CDATA[${name}]]></name><trkseg>${points.join("")}</trkseg></trk>`;
  writeFileSync(file, `<gpx version="1.1">${track}</gpx>`);
  const host = await open(t, await serve("--archive", file));
  await host.plot({});
  assert.equal(await host.view.locator("#title").innerText(), name);

  await host.plot({ against: "latest" });
  assert.ok((await labels(host)).some((text) => text.endsWith(name)));
  assert.notEqual((await shapes(host, "line")).length, 0);
  await click(host, "Ask about these two");
  await sees(host, "#ask", "Sent");
  assert.match(host.messages.join(), /^How do activities \w+ and \w+ compare\?$/);
});
