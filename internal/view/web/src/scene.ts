// Paints a scene as SVG. It knows no chart: the server has laid every one out.
import { appendSVG } from "./dom";
import type { Box, Color, Scene, Shape } from "./frame";

/** Returns a colour as the current theme has it. */
export function themed(color: Color | undefined): string | undefined {
  return color?.split(" ")[document.documentElement.dataset.theme === "dark" ? 1 : 0];
}

function paintShape(parent: Element, shape: Shape): void {
  if (shape.text === undefined) {
    appendSVG(parent, "path", {
      "data-name": shape.name,
      d: shape.path,
      fill: themed(shape.fill) ?? "none",
      stroke: themed(shape.stroke),
      "stroke-width": shape.width,
      "stroke-linecap": shape.round && "round",
      "shape-rendering": shape.sharp && "crispEdges",
    });
    return;
  }
  const text = appendSVG(parent, "text", {
    x: shape.at?.[0],
    y: shape.at?.[1],
    fill: themed(shape.fill),
    "font-size": shape.size,
    "font-weight": shape.bold && "bold",
    "text-anchor": ["start", "middle", "end"][2 * (shape.align ?? 0)],
  });
  text.textContent = shape.text;
}

export function paint(svg: Element, scene: Scene): void {
  svg.replaceChildren();
  svg.setAttribute("viewBox", `0 0 ${scene.width} ${scene.height}`);
  for (const shape of scene.shapes) paintShape(svg, shape);
}

/** Lays an element over a box of the scene, at whatever size the scene is shown. */
export function cover(element: HTMLElement, scene: Scene, [left, top, right, bottom]: Box): void {
  element.style.left = `${(100 * left) / scene.width}%`;
  element.style.top = `${(100 * top) / scene.height}%`;
  element.style.width = `${(100 * (right - left)) / scene.width}%`;
  element.style.height = `${(100 * (bottom - top)) / scene.height}%`;
}
