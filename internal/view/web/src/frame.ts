// The data that the server sends in _meta. ../../view.go defines it.

export const requestKey = "mcp-strava/view.v1";
export const frameKey = "mcp-strava/frame.v1";

export type Over = "time" | "distance";
export type Values = (number | null)[];

/** The samples first to last, both included. */
export interface Span {
  first: number;
  last: number;
}

export interface Request extends Span {
  id: string;
  keys: string[];
  over: Over;
}

export interface Frame extends Span {
  title: string;
  subtitle: string;
  range: string;
  detail: string;
  question: string;
  samples: number;
  over: Over;
  time: number[] | null;
  distance: number[] | null;
  distanceUnit: string;
  starts: number[];
  series: Series[];
  laps: Lap[];
}

export interface Series {
  key: string;
  label: string;
  figures: string;
  pace: boolean;
  floor: number;
  mean: Values;
  min: Values | null;
  max: Values | null;
}

export interface Lap extends Span {
  label: string;
  from: number;
  to: number;
}

/** Returns each column's place on the frame's horizontal axis. */
export function places(frame: Frame): number[] {
  return frame[frame.over] ?? [];
}

/** Returns the samples of the columns from one to another. */
export function spanOf(frame: Frame, from: number, to: number): Span {
  return { first: frame.starts[from] ?? frame.first, last: (frame.starts[to + 1] ?? frame.last + 1) - 1 };
}

/** Returns a span of some steps around a sample, moved inside the recording and one step long at least. */
export function around(frame: Frame, middle: number, steps: number): Span {
  const length = Math.max(1, Math.min(Math.round(steps), frame.samples - 1));
  const first = Math.max(0, Math.min(Math.round(middle - length / 2), frame.samples - 1 - length));
  return { first, last: first + length };
}

/** Prints seconds as m:ss, or as h:mm:ss from an hour up or if hours is set. */
export function clock(seconds: number, hours = false): string {
  const n = Math.round(seconds);
  const two = (v: number): string => String(v).padStart(2, "0");
  const minutes = Math.floor(n / 60) % 60;
  return hours || n >= 3600 ? `${Math.floor(n / 3600)}:${two(minutes)}:${two(n % 60)}` : `${minutes}:${two(n % 60)}`;
}

/** Says what a stream read in one column: its mean, and its extremes if they differ. */
export function reading(series: Series, column: number): string {
  const print = (v: number | null | undefined): string =>
    v == null ? "no reading" : !series.pace ? v.toLocaleString("en-US") : v === 0 ? "stopped" : clock(v);
  const [mean, min, max] = [series.mean, series.min, series.max].map((values) => print(values?.[column]));
  return min === max ? `${mean}` : `${mean} (${min} to ${max})`;
}

/** Says when and where a column is. */
export function position(frame: Frame, column: number): string {
  const time = frame.time?.[column];
  const distance = frame.distance?.[column];
  const decimals = ["km", "mi"].includes(frame.distanceUnit) ? 2 : 0;
  const sample = frame.starts[column] ?? -1;
  const lap = frame.laps.find((l) => l.first <= sample && sample <= l.last);
  return [
    time === undefined ? "" : clock(time, true),
    distance === undefined ? "" : `${distance.toFixed(decimals)} ${frame.distanceUnit}`,
    lap ? `lap ${lap.label}` : "",
  ].filter(Boolean).join(" · ");
}
