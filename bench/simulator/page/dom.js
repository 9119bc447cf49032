// Text reaches the page only through textContent, so none of it is ever read as markup.

export const byId = (id) => document.getElementById(id);
export const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

/** Leaves unchanged text alone, so that screen readers don't repeat it. */
export function setText(id, value) {
  const node = byId(id);
  if (node.textContent !== String(value)) node.textContent = value;
}

export function element(tag, textContent, className = "") {
  const node = document.createElement(tag);
  node.textContent = textContent;
  node.className = className;
  return node;
}

/** Gives "1 day" or "2 days". */
export function counted(count, noun) {
  return count === 1 ? `${count} ${noun}` : `${count} ${noun}s`;
}
