// Text reaches the page only through textContent, so none of it is ever read as markup.

export const byId = (id) => document.getElementById(id);
export const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

/** Leaves unchanged text alone, so that screen readers don't repeat it. */
export function setText(id, value) {
  const node = byId(id);
  if (node.textContent !== String(value)) node.textContent = value;
}

export function element(tag, textContent, className = "") {
  return Object.assign(document.createElement(tag), { textContent, className });
}
