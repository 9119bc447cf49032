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
  h: "highlight",
  t: "theme",
};
const PAN_KEYS = { arrowleft: [-1, 0], arrowright: [1, 0], arrowup: [0, -1], arrowdown: [0, 1] };
// The six keys around S, in the order of DIRECTIONS.
const TILE_KEYS = ["d", "x", "z", "a", "w", "e"];

/** Whether the focused control has its own use for the key. */
function belongsToControl({ key, target }) {
  if (key === " ") return target.matches("button, select, summary, [type=checkbox]");
  return target.matches("select") && /^(Arrow|Home|End)/.test(key);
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
    else if (key in BUTTON_KEYS) byId(BUTTON_KEYS[key]).click();
    else if (TILE_KEYS.includes(key)) moveTile(DIRECTIONS[TILE_KEYS.indexOf(key)]);
    else if (key in others) others[key]();
    else return;
    event.preventDefault();
  });

  // After a click, Space should play rather than press the same button again.
  document.addEventListener("click", (event) => {
    if (event.detail > 0) event.target.closest("button, input[type=checkbox]")?.blur();
  });
}
