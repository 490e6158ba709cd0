// One stream's chart.
import uPlot from "uplot";
import { append } from "./dom";
import { clock, type Frame, places, reading, type Series, type Values } from "./frame";

const clockSteps = [1, 2, 5, 10, 15, 20, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 21600, 43200, 86400, 604800];
const wholeSteps = [1, 10, 100, 1000].flatMap((power) => [power, 2 * power, 5 * power]);

export interface Panel {
  plot: uPlot;
  /** Shows the reading of a column, or of none. */
  show(column: number | null): void;
}

function colour(name: string): string {
  const style = getComputedStyle(document.documentElement);
  return (style.getPropertyValue(`--${name}`) || style.getPropertyValue("--stream")).trim();
}

/** Returns the mean, highest and lowest as they are drawn: stops and the slowest paces lie on the floor. */
function drawn(series: Series): Values[] {
  const rows = [series.mean, ...(series.max && series.min ? [series.max, series.min] : [])];
  if (!series.pace) return rows;
  const floor = series.floor || Math.max(60, ...rows.flat().map((v) => v ?? 0));
  return rows.map((row) => row.map((v) => (v === null ? null : Math.min(v || floor, floor))));
}

/** Pads the readings' range, so that noise on a level stream does not fill the panel. */
function range(series: Series, min: number | null, max: number | null): uPlot.Range.MinMax {
  if (min === null || max === null) return [null, null];
  const pad = Math.max((max - min) * 0.05, ((series.key === "altitude" ? 20 : 6) - (max - min)) / 2);
  return [min >= 0 ? Math.max(0, min - pad) : min - pad, max + pad];
}

function stripeLaps(plot: uPlot, frame: Frame): void {
  plot.ctx.fillStyle = colour("stripe");
  for (const lap of frame.laps.filter((_, i) => i % 2 === 1)) {
    const left = plot.valToPos(lap.from, "x", true);
    plot.ctx.fillRect(left, plot.bbox.top, plot.valToPos(lap.to, "x", true) - left, plot.bbox.height);
  }
}

function axes(frame: Frame, series: Series, labelled: boolean): uPlot.Axis[] {
  const common: uPlot.Axis = { stroke: colour("muted"), font: "11px system-ui, sans-serif", ticks: { show: false }, gap: 4 };
  const hours = (places(frame).at(-1) ?? 0) >= 3600;
  const x: uPlot.Axis = { ...common, show: labelled, size: 24, space: 76, grid: { show: false } };
  const y: uPlot.Axis = { ...common, size: 48, space: 18, incrs: wholeSteps, grid: { stroke: colour("rule"), width: 1 } };
  if (frame.over === "time") {
    x.incrs = clockSteps;
    x.values = (_, ticks) => ticks.map((t) => clock(t, hours));
  } else {
    x.values = (_, ticks) => ticks.map((t) => `${Number(t.toFixed(4))} ${frame.distanceUnit}`);
  }
  if (series.pace) {
    y.incrs = clockSteps;
    y.values = (_, ticks) => ticks.map((t) => clock(t));
  }
  return [x, y];
}

/** Draws a series at the end of parent. Only the last panel labels the horizontal axis. */
export function addPanel(parent: HTMLElement, frame: Frame, series: Series, onCursor: (column: number | null) => void): Panel {
  const paint = colour(series.key);
  const section = append(parent, "section");
  section.dataset.key = series.key;
  const header = append(section, "header");
  append(header, "h2", series.label).style.color = paint;
  const output = append(header, "output");
  output.ariaLive = "off";
  append(header, "span", series.figures).className = "figures";

  const last = series === frame.series.at(-1);
  const [mean = [], ...extremes] = drawn(series);
  const edge: uPlot.Series = { stroke: `${paint}55`, width: 0.5, points: { show: false } };
  // A reading between two gaps has no line, so it gets a dot.
  const lone = mean.flatMap((v, i) => (v !== null && mean[i - 1] == null && mean[i + 1] == null ? [i] : []));
  const dots: uPlot.Series.Points = { size: 4, fill: paint, show: mean.length <= 120, filter: (_, all) => (all ? null : lone) };
  const plot = new uPlot(
    {
      width: parent.clientWidth,
      height: Math.max(84, Math.round(300 / frame.series.length)) + (last ? 24 : 0),
      padding: [6, 8, last ? 0 : 6, 0],
      legend: { show: false },
      cursor: { y: false, drag: { x: false, y: false }, sync: { key: "streams" }, points: { show: false } },
      scales: { x: { time: false }, y: { dir: series.pace ? -1 : 1, range: (_, min, max) => range(series, min, max) } },
      axes: axes(frame, series, last),
      series: [
        {},
        { stroke: paint, width: 1.3, points: dots, ...(series.key === "altitude" && { fill: `${paint}33`, fillTo: (u) => u.scales.y?.min ?? 0 }) },
        ...extremes.map(() => edge),
      ],
      bands: extremes.length > 0 ? [{ series: [2, 3], fill: `${paint}33` }] : [],
      hooks: { drawClear: [(u) => stripeLaps(u, frame)], setCursor: [(u) => onCursor(u.cursor.idx ?? null)] },
    },
    [places(frame), mean, ...extremes],
    section,
  );
  return { plot, show: (column) => (output.textContent = column === null ? "" : reading(series, column)) };
}
