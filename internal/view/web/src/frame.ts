// The data that the server sends in _meta. ../../view.go and ../../../chart/scene.go define it.

export const requestKey = "mcp-strava/view.v2";
export const frameKey = "mcp-strava/frame.v2";

/** The samples first to last, both included. */
export interface Span {
  first: number;
  last: number;
}

export interface Request extends Partial<Span> {
  plot: string;
  id?: string;
  over?: string;
}

export interface Frame {
  title: string;
  subtitle: string;
  warnings: string[];
  caption: string;
  detail: string;
  ask: Ask;
  id: string;
  scene: Scene;
  zoom: Zoom | null;
}

export interface Zoom extends Span {
  range: string;
  samples: number;
  over: string;
  axes: string[];
  laps: (Span & { number: number })[];
}

export interface Ask {
  about: string;
  question: string;
}

export type Box = [left: number, top: number, right: number, bottom: number];
export type Samples = [first: number, last: number];

/** A colour for the light theme and one for the dark, with a space between. */
export type Color = string;

export interface Scene {
  width: number;
  height: number;
  shapes: Shape[];
  series: { label: string; color: Color }[] | null;
  spots: Spot[] | null;
  asks: Ask[] | null;
  links: { box: Box; label: string; samples: Samples }[] | null;
  pointing: "column" | "row" | "nearest";
  area: Box;
}

export interface Shape {
  name?: string;
  path?: string;
  fill?: Color;
  stroke?: Color;
  width?: number;
  round?: boolean;
  sharp?: boolean;
  text?: string;
  at?: [x: number, y: number];
  align?: number;
  size?: number;
  bold?: boolean;
}

export interface Spot {
  box: Box;
  x?: number;
  label: string;
  readings?: string[];
  heights?: number[];
  asks?: number[];
  samples?: Samples;
}
