// Text reaches the page through textContent alone, so a name is never markup.

export function byId<T extends HTMLElement = HTMLElement>(id: string): T {
  const element = document.getElementById(id);
  if (!element) throw new Error(`the page has no #${id}`);
  return element as T;
}

export function append<K extends keyof HTMLElementTagNameMap>(parent: HTMLElement, tag: K, text = "") {
  const element = parent.appendChild(document.createElement(tag));
  element.textContent = text;
  return element;
}

/** Adds an SVG element with those of the attributes that have a value. */
export function appendSVG(parent: Element, tag: string, attributes: Record<string, unknown> = {}): SVGElement {
  const element = parent.appendChild(document.createElementNS("http://www.w3.org/2000/svg", tag));
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== undefined && value !== false) element.setAttribute(name, String(value));
  }
  return element;
}

/** Gives a button its action, or greys it out. It is never disabled, as that would take its focus away. */
export function offer(button: HTMLElement, enabled: boolean, action: () => void): void {
  button.ariaDisabled = String(!enabled);
  button.onclick = enabled ? action : null;
}
