// Joins the stages to the controls. The page is redrawn only while something changes.
import { Camera } from "./camera.js";
import { Clusters } from "./clusters.js";
import { DaysStage } from "./days.js";
import { byId, counted, reducedMotion, setText } from "./dom.js";
import { Frames } from "./frames.js";
import { attachGestures } from "./gestures.js";
import { beside, clamp, tileAt, tileName } from "./hex.js";
import { attachKeys } from "./keys.js";
import { Painter } from "./painter.js";
import { PathsStage } from "./paths.js";
import { Inspector } from "./why.js";

const ZOOM_STEP = 1.5;
const PAN_PIXELS = 60;
// After a stall, or time in a hidden tab, playback carries on rather than catching up.
const LONGEST_FRAME_SECONDS = 0.25;

const data = JSON.parse(byId("data").textContent);
const floorFrames = new Frames(data.frames);
const days = new DaysStage(floorFrames);
const stages = { paths: new PathsStage(data.steps), days, why: days };
const inspector = new Inspector(floorFrames);
const clusters = new Clusters();
const camera = new Camera();
const painter = new Painter(byId("floor"), camera);

let stage = null;
let inspecting = false;
let playing = false;
let progress = 0; // towards the next position, from 0 to 1
let requestedAt = null; // when the next frame was asked for, or null if none is due

function redraw(now = performance.now()) {
  if (requestedAt !== null) return;
  requestedAt = now;
  requestAnimationFrame(animate);
}

function animate() {
  const now = performance.now();
  const seconds = Math.min((now - requestedAt) / 1000, LONGEST_FRAME_SECONDS);
  if (playing) play(seconds);
  const gliding = camera.follow(seconds);
  draw();
  requestedAt = null;
  if (playing || gliding) redraw(now);
}

function play(seconds) {
  progress += seconds * stage.speed;
  if (progress < 1) return;
  seek(stage.position + Math.floor(progress));
  progress %= 1;
  if (stage.position === stage.last) setPlaying(false);
}

function draw() {
  painter.clear();
  painter.hexagons(stage.tiles(), "black-tile");
  painter.beacons(clusters.all);
  stage.paint(painter, reducedMotion.matches ? 0 : progress);
  if (inspecting) inspector.paint(painter);
}

function refresh() {
  const status = stage.status();
  for (const [id, value] of Object.entries(status)) setText(id, value);
  byId("scrub").value = stage.position;
  byId("scrub").setAttribute("aria-valuetext", `${status.unit} ${status.position}`);
  byId("empty").hidden = status.count > 0;

  clusters.update(stage);
  clusters.describe();
  const showsPin = inspecting && inspector.pinned;
  camera.pinned = showsPin ? inspector.tile : null;
  byId("unpin").hidden = !camera.pinned;
  if (!inspector.pinned) inspector.tile = camera.inSight(inspector.tile);

  stage.describe();
  if (inspecting) inspector.describe(stage.position);
  redraw();
}

function seek(position) {
  stage.seek(clamp(position, 0, stage.last));
  refresh();
}

function pauseAt(position) {
  setPlaying(false);
  seek(position);
}

function setPlaying(on) {
  playing = on;
  progress = 0;
  if (on && stage.position === stage.last) seek(0);
  setText("play", on ? "Pause" : "Play");
  // A screen reader could not keep up with playback.
  const announce = on ? "off" : "polite";
  byId("status").setAttribute("aria-live", announce);
  byId("verdict").setAttribute("aria-live", announce);
}

function changeSpeed(by) {
  const wanted = stage.speeds.indexOf(stage.speed) + by;
  stage.speed = stage.speeds[clamp(wanted, 0, stage.speeds.length - 1)];
  byId("speed").value = stage.speed;
}

function fit() {
  clusters.view = null;
  camera.subject = () => stage.box();
}

/** The inspected tile comes along, as it could never be walked that far. */
function visitCluster(cluster) {
  clusters.visit(cluster);
  inspector.tile = tileAt(clusters.view.centre);
  camera.subject = () => clusters.view;
}

function inspect(tile, pinned) {
  inspector.tile = tile;
  inspector.pinned = pinned;
  refresh();
}

function hoverOver(tile) {
  const overRing = painter.beaconAt(clusters.all, tile) !== null;
  byId("floor").classList.toggle("over-ring", overRing);
  if (inspecting && !inspector.pinned) inspect(tile, false);
}

function togglePin(tile) {
  if (stage !== days) return;
  const wasPinned = camera.pinned && tileName(camera.pinned) === tileName(tile);
  if (!inspecting) showStage("why");
  inspect(tile, !wasPinned);
}

function tapOn(tile) {
  const cluster = painter.beaconAt(clusters.all, tile);
  if (cluster) {
    visitCluster(cluster);
    refresh();
  } else {
    togglePin(tile);
  }
}

function moveTile(direction) {
  if (!inspecting) return;
  inspect(beside(inspector.tile, direction), true);
  camera.reveal(inspector.tile);
}

function fillSpeedMenu() {
  const options = stage.speeds.map((speed) => {
    const label = `${counted(speed, stage.speedUnit)}/s`;
    return new Option(label, speed);
  });
  byId("speed").replaceChildren(...options);
  byId("speed").value = stage.speed;
}

function showStage(name) {
  if (stage !== stages[name]) {
    fit();
    setPlaying(false);
  }
  stage = stages[name];
  inspecting = name === "why";
  for (const each of Object.keys(stages)) {
    byId(`show-${each}`).setAttribute("aria-pressed", each === name);
  }
  for (const section of document.querySelectorAll("[data-stages]")) {
    section.hidden = !section.dataset.stages.includes(name);
  }
  fillSpeedMenu();
  byId("scrub").max = stage.last;
  document.querySelector("aside").scrollTop = 0;
  refresh();
}

function setDark(dark) {
  document.documentElement.classList.toggle("dark", dark);
  redraw();
}

function resize() {
  const { width, height } = byId("floor").getBoundingClientRect();
  camera.width = Math.max(1, width);
  camera.height = Math.max(1, height);
  camera.follow(Infinity);
  redraw();
}

/** simulator.c writes each byte of a name as one character. This reads them as UTF-8. */
function fromBytes(text) {
  const bytes = Uint8Array.from(text, (character) => character.charCodeAt(0));
  return new TextDecoder().decode(bytes);
}

const clicks = {
  "show-paths": () => showStage("paths"),
  "show-days": () => showStage("days"),
  "show-why": () => showStage("why"),
  play: () => setPlaying(!playing),
  back: () => pauseAt(stage.position - 1),
  forward: () => pauseAt(stage.position + 1),
  "leap-back": () => pauseAt(stage.leap(-1)),
  leap: () => pauseAt(stage.leap(1)),
  "zoom-in": () => camera.zoom(ZOOM_STEP),
  "zoom-out": () => camera.zoom(1 / ZOOM_STEP),
  fit,
  cluster: () => visitCluster(clusters.next()),
  unpin: () => inspect(inspector.tile, false),
  highlight: refresh,
  theme: () => setDark(!document.documentElement.classList.contains("dark")),
};
for (const [id, action] of Object.entries(clicks)) {
  byId(id).addEventListener("click", () => {
    action();
    refresh();
  });
}
byId("scrub").addEventListener("input", (event) => pauseAt(event.target.valueAsNumber));
byId("speed").addEventListener("change", (event) => {
  stage.speed = Number(event.target.value);
});
attachGestures(byId("floor"), camera, {
  moved: redraw,
  hover: hoverOver,
  tap: tapOn,
});
attachKeys({
  pan(right, down) {
    camera.pan(right * PAN_PIXELS, down * PAN_PIXELS);
    refresh();
  },
  moveTile,
  seek: pauseAt,
  changeSpeed,
});

const inputName = fromBytes(data.title);
document.title = `${inputName} · The hex floor`;
setText("title", inputName);
setText("backend", data.backend);

const prefersDark = matchMedia("(prefers-color-scheme: dark)");
prefersDark.addEventListener("change", () => setDark(prefersDark.matches));
setDark(prefersDark.matches);
showStage("paths");
new ResizeObserver(resize).observe(byId("floor"));
