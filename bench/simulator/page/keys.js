// The keyboard. Most keys press a button of the page, so the two can't disagree.
import { byId } from "./dom.js";
import { DIRECTIONS } from "./hex.js";

const BUTTON_KEYS = {
  1: "show-paths",
  2: "show-days",
  3: "show-why",
  " ": "play",
  arrowleft: "back",
  arrowright: "forward",
  p: "leap-back",
  n: "leap",
  "+": "zoom-in",
  "=": "zoom-in",
  "-": "zoom-out",
  f: "fit",
  c: "cluster",
  escape: "unpin",
  h: "highlight",
  t: "theme",
};
const PAN_KEYS = { arrowleft: [-1, 0], arrowright: [1, 0], arrowup: [0, -1], arrowdown: [0, 1] };
// The six keys around S, in the order of DIRECTIONS.
const TILE_KEYS = ["d", "x", "z", "a", "w", "e"];

// The menu has the focus after a speed is picked, but keeps the keys only if Tab led to it.
let tabbedTo = null;

/** Whether the focused control has its own use for the key. */
function belongsToControl({ key, target }) {
  if (target.matches("select")) return target === tabbedTo && /^( |Arrow|Home|End)/.test(key);
  return key === " " && target.matches("button, summary, [type=checkbox]");
}

function press(button) {
  if (!button.closest("[hidden]")) button.click();
}

export function attachKeys({ pan, moveTile, seek, changeSpeed }) {
  const others = {
    home: () => seek(0),
    end: () => seek(Infinity),
    "[": () => changeSpeed(-1),
    "]": () => changeSpeed(1),
  };

  document.addEventListener("keydown", (event) => {
    // Some keyboards need AltGr or Option for the brackets.
    const modified = event.ctrlKey || event.altKey;
    if (event.metaKey || (modified && !"[]".includes(event.key)) || belongsToControl(event)) return;
    const key = event.key.toLowerCase();
    if (event.shiftKey && key in PAN_KEYS) pan(...PAN_KEYS[key]);
    else if (key in BUTTON_KEYS) press(byId(BUTTON_KEYS[key]));
    else if (TILE_KEYS.includes(key)) moveTile(DIRECTIONS[TILE_KEYS.indexOf(key)]);
    else if (key in others) others[key]();
    else return;
    event.preventDefault();
    if (event.target.matches("select") && event.target !== tabbedTo) event.target.blur();
  });

  // After a click, Space should play rather than press the same control again.
  document.addEventListener("click", (event) => {
    if (event.detail > 0) event.target.closest("button, summary, input[type=checkbox]")?.blur();
  });
  // Tab moves the focus between going down and coming up.
  document.addEventListener("keyup", (event) => {
    if (event.key === "Tab") tabbedTo = event.target;
  });
  document.addEventListener("pointerdown", () => (tabbedTo = null));
}
