// What an athlete does with the page, and what there is to see.
import assert from "node:assert/strict";
import type { CallToolResult } from "@modelcontextprotocol/client";
import type { Host } from "./harness";

export function textOf(result: CallToolResult): string {
  return result.content.map((part) => (part.type === "text" ? part.text : "")).join("");
}

/** Waits until an element shows some text. */
export async function sees(host: Host, selector: string, text: string | RegExp): Promise<void> {
  await host.view.locator(selector).filter({ hasText: text }).first().waitFor();
}

/** Returns every text in the chart. */
export function labels(host: Host): Promise<string[]> {
  return host.view.locator("#scene text").allTextContents();
}

/** Returns where on the screen the shapes of a name are. */
export function shapes(host: Host, name: string): Promise<DOMRect[]> {
  const all = host.view.locator(`#scene [data-name="${name}"]`);
  return all.evaluateAll((paths) => paths.map((path) => path.getBoundingClientRect().toJSON() as DOMRect));
}

/** Returns the point of the screen at a share of the first panel's width. */
export async function across(host: Host, share: number): Promise<[number, number]> {
  const [floor] = await shapes(host, "floor");
  assert.ok(floor);
  return [floor.left + share * floor.width, floor.top - 20];
}

export async function hover(host: Host, share: number): Promise<void> {
  await host.page.mouse.move(...(await across(host, share)));
}

function seconds(clock: string): number {
  return clock.split(":").reduce((sum, part) => 60 * sum + Number(part), 0);
}

/** Returns the share of the range on show at which a time is. */
export async function shareOf(host: Host, clock: string): Promise<number> {
  const [, from = "", to = ""] = /([\d:]+)–([\d:]+)/.exec(await host.view.locator("#range").innerText()) ?? [];
  return (seconds(clock) - seconds(from)) / (seconds(to) - seconds(from));
}

/** Drags from one time to another, and waits for the zoom. */
export async function drag(host: Host, from: string, to: string): Promise<void> {
  const [start, end] = [await shareOf(host, from), await shareOf(host, to)];
  await host.redrawn(async () => {
    await hover(host, start);
    await host.page.mouse.down();
    await hover(host, end);
    await host.page.mouse.up();
  });
}

export function click(host: Host, name: string): Promise<void> {
  return host.view.getByRole("button", { name, exact: true }).click();
}

/** Clicks a button that changes the range, and waits for that. */
export function go(host: Host, name: string): Promise<void> {
  return host.redrawn(() => click(host, name));
}

/** Returns what the card reads. */
export function readings(host: Host): Promise<string[]> {
  return host.view.locator("#card output").allInnerTexts();
}

/** Changes the host's theme, and waits until the page has followed. */
export async function setTheme(host: Host, theme: "light" | "dark"): Promise<void> {
  await host.page.evaluate((to) => window.bridge.setHostContext({ theme: to }), theme);
  await host.view.locator(`[data-theme=${theme}]`).waitFor({ state: "attached" });
}

/** Returns the contrast of two colours such as "rgb(1, 2, 3)", as WCAG defines it. */
function contrast(...colors: [string, string]): number {
  const linear = (v: number): number => (v <= 0.04045 ? v / 12.92 : ((v + 0.055) / 1.055) ** 2.4);
  const luminances = colors.map((color) => {
    const [r = 0, g = 0, b = 0] = (color.match(/\d+/g) ?? []).map((v) => linear(Number(v) / 255));
    return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
  });
  return Math.max(...luminances) / Math.min(...luminances);
}

/** Fails unless every text of the chart is large enough, whole, clear of the others and of the background. */
export async function assertReadable(host: Host, what: string): Promise<void> {
  const { texts, chart, background, overflow } = await host.view.locator("#scene").evaluate((svg: SVGSVGElement) => ({
    texts: [...svg.querySelectorAll("text")].map((text) => ({
      text: text.textContent,
      box: text.getBoundingClientRect().toJSON() as DOMRect,
      pixels: parseFloat(getComputedStyle(text).fontSize) * (svg.getScreenCTM()?.a ?? 0),
      color: getComputedStyle(text).fill,
    })),
    chart: svg.getBoundingClientRect().toJSON() as DOMRect,
    background: getComputedStyle(document.body).backgroundColor,
    overflow: document.documentElement.scrollWidth - innerWidth,
  }));
  assert.ok(texts.length > 3 && overflow <= 0, `${what}: ${texts.length} texts, ${overflow} px too wide`);
  const slack = 1; // a line's box is higher than its letters
  for (const [i, { text, box, pixels, color }] of texts.entries()) {
    const about = `${what}: "${text}"`;
    assert.ok(pixels >= 10.5, `${about} is ${pixels} px`);
    assert.ok(contrast(color, background) >= 3.5, `${about} is ${color} on ${background}`);
    assert.ok(box.left >= chart.left - slack && box.right <= chart.right + slack, `${about} is cut off`);
    assert.ok(box.top >= chart.top - slack && box.bottom <= chart.bottom + slack, `${about} is cut off`);
    for (const other of texts.slice(0, i)) {
      const beside = box.left >= other.box.right + 2 || other.box.left >= box.right + 2;
      const above = box.top >= other.box.bottom - 2 * slack || other.box.top >= box.bottom - 2 * slack;
      assert.ok(beside || above, `${about} runs into "${other.text}"`);
    }
  }
}
