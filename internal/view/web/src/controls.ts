// The buttons and the list of laps that change the range of a streams chart.
import { append, byId, offer } from "./dom";
import type { Request, Span, Zoom } from "./frame";

/** Returns a span of some steps around a sample, moved inside the recording and one step long at least. */
function around(zoom: Zoom, middle: number, steps: number): Span {
  const length = Math.max(1, Math.min(Math.round(steps), zoom.samples - 1));
  const first = Math.max(0, Math.min(Math.round(middle - length / 2), zoom.samples - 1 - length));
  return { first, last: first + length };
}

export function showControls(zoom: Zoom | null, change: (to: Partial<Request>) => void): void {
  byId("controls").hidden = byId("range").hidden = zoom === null;
  if (!zoom) return;
  byId("range").textContent = zoom.range;
  const go = ({ first, last }: Span): void => change({ first, last });

  for (const over of ["time", "distance"]) {
    offer(byId(over), zoom.axes.includes(over), () => change({ over }));
    byId(over).ariaPressed = String(zoom.over === over);
  }

  const lap = zoom.laps.findIndex(({ first, last }) => first === zoom.first && last === zoom.last);
  const list = byId<HTMLSelectElement>("lap");
  list.hidden = zoom.laps.length === 0;
  list.replaceChildren();
  append(list, "option", "Lap…").disabled = true;
  for (const { number } of zoom.laps) append(list, "option", `Lap ${number}`);
  list.selectedIndex = lap + 1;
  list.onchange = () => go(zoom.laps[list.selectedIndex - 1] ?? zoom);

  const steps = zoom.last - zoom.first;
  const middle = (zoom.first + zoom.last) / 2;
  const end = zoom.samples - 1;
  // From a lap, the arrows lead to its neighbours; from any other range, half its length on.
  const next = (way: number): Span =>
    (lap >= 0 && zoom.laps[lap + way]) || around(zoom, middle + way * Math.ceil(steps / 2), steps);
  offer(byId("earlier"), zoom.first > 0, () => go(next(-1)));
  offer(byId("later"), zoom.last < end, () => go(next(1)));
  offer(byId("in"), steps > 1, () => go(around(zoom, middle, Math.floor(steps / 2))));
  offer(byId("out"), steps < end, () => go(around(zoom, middle, steps * 2)));
  offer(byId("whole"), steps < end, () => go({ first: 0, last: end }));
}
