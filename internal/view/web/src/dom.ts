// Text reaches the page through textContent alone, so a name is never markup.

export function byId<T extends HTMLElement = HTMLElement>(id: string): T {
  const element = document.getElementById(id);
  if (!element) throw new Error(`the page has no #${id}`);
  return element as T;
}

export function append<K extends keyof HTMLElementTagNameMap>(parent: HTMLElement, tag: K, text = ""): HTMLElementTagNameMap[K] {
  const element = parent.appendChild(document.createElement(tag));
  element.textContent = text;
  return element;
}
