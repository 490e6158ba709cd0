// The stack of panels, with its lap strip, shared cursor and drag to zoom.
import { append, byId } from "./dom";
import { around, type Frame, places, position, type Span, spanOf } from "./frame";
import { addPanel, type Panel } from "./panel";

/** A drag of fewer pixels is a click. */
const shortestDrag = 5;

export class Plots {
  private readonly area = byId("plots");
  private readonly brush = byId("brush");
  private frame?: Frame;
  private panels: Panel[] = [];
  private dragFrom?: number;

  constructor(private readonly zoom: (span: Span) => void) {
    this.area.onpointerdown = (event) => this.press(event);
    // A drag may leave the plots, and still counts.
    addEventListener("pointermove", (event) => this.move(event));
    addEventListener("pointerup", (event) => this.release(event));
    addEventListener("pointercancel", () => this.endDrag());
    new ResizeObserver(() => {
      if (this.panels[0] && this.panels[0].plot.width !== this.area.clientWidth) requestAnimationFrame(() => this.draw());
    }).observe(this.area);
  }

  /** Draws a new frame, or the current one again for a new width or theme. */
  draw(frame = this.frame): void {
    if (!frame) return;
    this.frame = frame;
    const parent = byId("panels");
    for (const panel of this.panels) panel.plot.destroy();
    parent.replaceChildren();
    this.panels = frame.series.map((series) => addPanel(parent, frame, series, (column) => this.point(column)));
    this.point(null);
    this.drawLaps(frame);
  }

  private drawLaps(frame: Frame): void {
    const strip = byId("laps");
    strip.replaceChildren();
    strip.hidden = frame.laps.length === 0;
    const start = places(frame)[0] ?? 0;
    const length = (places(frame).at(-1) ?? 0) - start;
    const pixels = strip.clientWidth;
    for (const lap of frame.laps) {
      const share = (lap.to - lap.from) / length;
      const button = append(strip, "button", share * pixels >= 7 * lap.label.length ? lap.label : "");
      button.ariaLabel = button.title = `Zoom to lap ${lap.label}`;
      button.style.left = `${(100 * (lap.from - start)) / length}%`;
      button.style.width = `${100 * share}%`;
      button.onclick = () => this.zoom(lap);
    }
  }

  private point(column: number | null): void {
    byId("cursor").textContent = this.frame && column !== null ? position(this.frame, column) : "";
    for (const panel of this.panels) panel.show(column);
  }

  /** Returns how far into the plotting area a pointer is, in pixels. */
  private offset(event: PointerEvent): number {
    const box = this.panels[0]?.plot.over.getBoundingClientRect();
    return box ? Math.max(0, Math.min(event.clientX - box.left, box.width)) : 0;
  }

  private press(event: PointerEvent): void {
    if (event.button === 0) this.dragFrom = this.offset(event);
  }

  private move(event: PointerEvent): void {
    const plot = this.panels[0]?.plot;
    if (this.dragFrom === undefined || !plot) return;
    const to = this.offset(event);
    const margin = plot.over.getBoundingClientRect().left - this.area.getBoundingClientRect().left;
    this.brush.hidden = false;
    this.brush.style.left = `${margin + Math.min(this.dragFrom, to)}px`;
    this.brush.style.width = `${Math.abs(to - this.dragFrom)}px`;
  }

  private release(event: PointerEvent): void {
    const [from, to, plot] = [this.dragFrom, this.offset(event), this.panels[0]?.plot];
    this.endDrag();
    if (from === undefined || Math.abs(to - from) < shortestDrag || !plot || !this.frame) return;
    const span = spanOf(this.frame, plot.posToIdx(Math.min(from, to)), plot.posToIdx(Math.max(from, to)));
    this.zoom(span.last > span.first ? span : around(this.frame, span.first, 1));
  }

  private endDrag(): void {
    this.dragFrom = undefined;
    this.brush.hidden = true;
  }
}
