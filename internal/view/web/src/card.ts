// What a spot reads: marks on the chart, and a card beside them.
import { append, appendSVG, byId } from "./dom";
import type { Ask, Scene, Spot } from "./frame";
import { themed } from "./scene";

/** The distance between a spot and its card, in pixels. */
const gap = 14;

export type OfferAsk = (button: HTMLElement, ask: Ask) => void;

export function hideCard(): void {
  byId("marks").replaceChildren();
  byId("card").hidden = true;
}

/** Shows a spot, with its card at about a height of the scene. A held card stays, so its buttons can be reached. */
export function showCard(scene: Scene, spot: Spot, y: number, held: boolean, offerAsk: OfferAsk): void {
  mark(scene, spot);
  const card = byId("card");
  card.replaceChildren();
  card.hidden = false;
  card.classList.toggle("held", held);
  card.ariaLive = held ? "polite" : "off";
  append(card, "p", spot.label).className = "where";
  scene.series?.forEach((series, i) => {
    const reading = spot.readings?.[i];
    if (!reading) return;
    const row = append(card, "p");
    row.className = "reading";
    append(row, "span", series.label).style.borderColor = themed(series.color) ?? "";
    append(row, "output", reading).ariaLive = "off";
  });
  const asks = (spot.asks ?? []).flatMap((i) => scene.asks?.[i] ?? []);
  if (asks.length > 0) {
    const row = append(card, "p");
    row.className = "asks";
    for (const ask of asks) offerAsk(append(row, "button"), ask);
    if (!held) append(card, "p", "Click the chart to hold this.").className = "muted";
  }
  // The card keeps clear of the point on a lone line, rather than of the pointer.
  place(card, scene, spot, (spot.heights?.length === 1 && spot.heights[0]) || y);
}

function mark(scene: Scene, spot: Spot): void {
  const marks = byId("marks");
  const [left, top, right, bottom] = spot.box;
  marks.replaceChildren();
  marks.setAttribute("viewBox", `0 0 ${scene.width} ${scene.height}`);
  if (scene.pointing === "nearest") {
    appendSVG(marks, "circle", { cx: left, cy: top, r: 6, class: "ring" });
    return;
  }
  const width = Math.max(right - left, 1);
  appendSVG(marks, "rect", { x: left, y: top, width, height: bottom - top, class: width < 5 ? "cursor" : "band" });
  spot.heights?.forEach((cy, i) => {
    if (cy > 0) appendSVG(marks, "circle", { cx: spot.x, cy, r: 3.5, fill: themed(scene.series?.[i]?.color) });
  });
}

/** Puts the card beside the spot if there is room, and otherwise above or below the pointer. */
function place(card: HTMLElement, scene: Scene, spot: Spot, y: number): void {
  const { clientWidth: width, clientHeight: height } = byId("chart");
  const scale = width / scene.width;
  const [left, right, pointer] = [spot.box[0] * scale, spot.box[2] * scale, y * scale];
  const clamp = (v: number, most: number): number => Math.max(0, Math.min(v, most));
  card.style.left = "0"; // at the far edge it would be measured too narrow
  const { offsetWidth: wide, offsetHeight: high } = card;

  let x = right + gap;
  let top = pointer - high / 2;
  if (x + wide > width) x = left - gap - wide;
  if (x < 0) {
    x = (left + right - wide) / 2;
    top = pointer > height / 2 ? pointer - 2 * gap - high : pointer + 2 * gap;
  }
  card.style.left = `${clamp(x, width - wide)}px`;
  card.style.top = `${clamp(top, height - high)}px`;
}
