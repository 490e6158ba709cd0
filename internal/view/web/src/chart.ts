// The chart on show: pointing at it by mouse, finger or keys, dragging across it, and its laps' buttons.
import { hideCard, type OfferAsk, showCard } from "./card";
import { append, byId } from "./dom";
import type { Scene, Span, Spot } from "./frame";
import { cover, paint } from "./scene";

/** A drag of fewer pixels is a click. */
const shortestDrag = 8;
/** How far from a spot a pointer still finds it, in pixels. */
const reach = 24;
/** The narrowest lap that gets a button, for a finger and for a mouse. The list has the others. */
const narrowestButton = { phone: 24, desktop: 8 };
const phoneWidth = 560;

interface Point {
  x: number;
  y: number;
}

/** Returns the place in the scene's list of the spot that is nearest to a point, and how far it is. */
function nearest(scene: Scene, { x, y }: Point): { index: number; distance: number } {
  let found = { index: -1, distance: Infinity };
  scene.spots?.forEach(({ box: [left, top, right, bottom] }, index) => {
    const distance = Math.hypot(Math.max(left - x, 0, x - right), Math.max(top - y, 0, y - bottom));
    if (distance < found.distance) found = { index, distance };
  });
  return found;
}

export class Chart {
  private readonly element = byId("chart");
  private scene?: Scene;
  private pointed = -1;
  private held = false;
  private pressed?: Point;

  constructor(
    private readonly zoom: (span: Span) => void,
    private readonly offerAsk: OfferAsk,
  ) {
    const surface = byId("scene");
    surface.onpointerdown = (event) => this.press(event);
    surface.onpointermove = (event) => this.move(event);
    surface.onpointerup = (event) => this.release(event);
    surface.onpointercancel = () => this.endDrag();
    surface.onpointerleave = () => this.held || this.point(-1, 0, false);
    surface.onkeydown = (event) => this.step(event);
    this.element.onkeydown = (event) => {
      if (event.key !== "Escape") return;
      this.point(-1, 0, false);
      surface.focus();
    };
  }

  /** Draws a new scene, or the current one again for a new theme. */
  draw(scene = this.scene): void {
    if (!scene) return;
    this.scene = scene;
    paint(byId("scene"), scene);
    this.point(-1, 0, false);
    this.drawLinks(scene);
  }

  private drawLinks(scene: Scene): void {
    const strip = byId("links");
    const focused = strip.contains(document.activeElement) ? document.activeElement?.ariaLabel : undefined;
    const narrowest = scene.width < phoneWidth ? narrowestButton.phone : narrowestButton.desktop;
    strip.replaceChildren();
    for (const { box, label, samples } of scene.links ?? []) {
      if (box[2] - box[0] < narrowest) continue;
      const button = append(strip, "button");
      button.ariaLabel = button.title = `Zoom to lap ${label}`;
      button.onclick = () => this.zoom({ first: samples[0], last: samples[1] });
      cover(button, scene, box);
      if (button.ariaLabel === focused) button.focus({ preventScroll: true });
    }
    if (focused && !strip.contains(document.activeElement)) byId("lap").focus({ preventScroll: true });
  }

  private spot(index: number): Spot | undefined {
    return this.scene?.spots?.[index];
  }

  private point(index: number, y: number, held: boolean): void {
    const spot = this.spot(index);
    this.pointed = spot ? index : -1;
    this.held = held && spot !== undefined;
    if (spot && this.scene) showCard(this.scene, spot, y, held, this.offerAsk);
    else hideCard();
  }

  /** Returns where in the scene a pointer is. */
  private locate(event: PointerEvent): Point {
    const box = this.element.getBoundingClientRect();
    const scale = (this.scene?.width ?? 1) / box.width;
    return { x: (event.clientX - box.left) * scale, y: (event.clientY - box.top) * scale };
  }

  /** Returns the place in the scene's list of the spot that a point is at, or -1. */
  private find(at: Point): number {
    const found = this.scene && nearest(this.scene, at);
    return found && found.distance <= reach ? found.index : -1;
  }

  /** Reports whether the pointer has gone far enough across a chart that can be zoomed. */
  private drags(from: Point | undefined, to: Point): from is Point {
    return from !== undefined && this.spot(0)?.samples !== undefined && Math.abs(to.x - from.x) >= shortestDrag;
  }

  private press(event: PointerEvent): void {
    if (event.button !== 0) return;
    this.pressed = this.locate(event);
    byId("scene").setPointerCapture(event.pointerId); // a drag may leave the chart, and still counts
  }

  private move(event: PointerEvent): void {
    const at = this.locate(event);
    const from = this.pressed;
    if (this.scene && this.drags(from, at)) {
      const [left, top, right, bottom] = this.scene.area;
      const [start, end] = [Math.max(left, Math.min(from.x, at.x)), Math.min(right, Math.max(from.x, at.x))];
      cover(byId("brush"), this.scene, [start, top, end, bottom]);
      byId("brush").hidden = false;
    }
    if (!this.held || this.pressed) this.point(this.find(at), at.y, this.held);
  }

  private release(event: PointerEvent): void {
    const [from, to] = [this.pressed, this.locate(event)];
    this.endDrag();
    if (!from || !this.scene) return;
    if (this.drags(from, to)) {
      this.zoomBetween(this.scene, from.x, to.x);
      return;
    }
    // A mouse needs to hold a card only to reach its buttons, and a second click lets go.
    const index = this.find(to);
    const holds = event.pointerType !== "mouse" || (!this.held && this.spot(index)?.asks !== undefined);
    this.point(index, to.y, holds);
  }

  private zoomBetween(scene: Scene, from: number, to: number): void {
    const samplesAt = (x: number) => this.spot(nearest(scene, { x, y: scene.area[1] }).index)?.samples;
    const first = samplesAt(Math.min(from, to))?.[0] ?? 0;
    const last = samplesAt(Math.max(from, to))?.[1] ?? 0;
    // Within one pause or one sample, the range is the step that leads up to it.
    const start = last > first ? first : Math.max(first - 1, 0);
    this.zoom({ first: start, last: Math.max(last, start + 1) });
  }

  private endDrag(): void {
    this.pressed = undefined;
    byId("brush").hidden = true;
  }

  private step(event: KeyboardEvent): void {
    const last = (this.scene?.spots?.length ?? 0) - 1;
    const stride = event.shiftKey ? 10 : 1;
    const [before, after] = [this.pointed - stride, this.pointed + stride];
    const targets = { ArrowLeft: before, ArrowUp: before, ArrowRight: after, ArrowDown: after, Home: 0, End: last };
    if (!(event.key in targets)) return;
    event.preventDefault();
    const index = Math.max(0, Math.min(targets[event.key as keyof typeof targets], last));
    const [, top = 0, , bottom = 0] = this.spot(index)?.box ?? [];
    this.point(index, (top + bottom) / 2, true);
  }
}
