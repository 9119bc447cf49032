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
  if (target.matches("select")) {
    const worksTheMenu = /^( |Arrow|Home|End)/.test(key);
    return worksTheMenu && target === tabbedTo;
  }
  return key === " " && target.matches("button, summary, [type=checkbox]");
}

/** Whether the key is part of a shortcut of the browser or the system. */
function belongsToBrowser(event) {
  if (event.metaKey) return true;
  // Some keyboards need AltGr or Option for the brackets.
  if ("[]".includes(event.key)) return false;
  return event.ctrlKey || event.altKey;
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

  /** Returns what the key does, or undefined if the page has no use for it. */
  function actionFor(event) {
    const key = event.key.toLowerCase();
    if (event.shiftKey && key in PAN_KEYS) return () => pan(...PAN_KEYS[key]);
    if (key in BUTTON_KEYS) return () => press(byId(BUTTON_KEYS[key]));
    if (TILE_KEYS.includes(key)) return () => moveTile(DIRECTIONS[TILE_KEYS.indexOf(key)]);
    return others[key];
  }

  document.addEventListener("keydown", (event) => {
    if (belongsToBrowser(event) || belongsToControl(event)) return;
    const action = actionFor(event);
    if (!action) return;
    action();
    event.preventDefault();
    if (event.target.matches("select") && event.target !== tabbedTo) event.target.blur();
  });

  // After a click, Space should play rather than press the same control again.
  document.addEventListener("click", (event) => {
    const byPointer = event.detail > 0;
    const control = event.target.closest("button, summary, input[type=checkbox]");
    if (byPointer && control) control.blur();
  });
  // By the time that Tab comes up, the focus has moved to the next control.
  document.addEventListener("keyup", (event) => {
    if (event.key === "Tab") tabbedTo = event.target;
  });
  document.addEventListener("pointerdown", () => {
    tabbedTo = null;
  });
}
