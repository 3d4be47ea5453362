// Turns the controls into a question, and hands out the answer.
import { followFile, isEdited, modelText, showError, startEditor } from "./editor.js";
import { showGallery } from "./gallery.js";
import { makePlayer } from "./motion.js";
import { makePlots } from "./plots.js";
import { showResults } from "./results.js";
import { ask, byId, element, save } from "./shared.js";
import { assignments, resetParameters, showParameters } from "./sliders.js";

// A quick answer is waited for, so that a drag shows every step. A slow one is cancelled.
const PATIENCE_MS = 150;
// The animation waits for a pause in a drag, so that it does not hold up the plots.
const PICTURE_DELAY_MS = 80;

const state = { name: null, band: {}, serial: 0, busySince: null, waiting: false, last: null, timers: {} };
let plots;
let player;

const valueOf = (id) => byId(id).value;

function later(name, delay, work) {
  clearTimeout(state.timers[name]);
  state.timers[name] = setTimeout(work, delay);
}

function question() {
  const kind = valueOf("drive");
  const omega = byId("omega").valueAsNumber || 1;
  const size = valueOf("size").trim() || "1";
  const scaled = (signal) => (size === "1" ? signal : `(${size})*${signal}`);
  const drives = { release: "0", step: size, impulse: scaled("impulse(t)"), ramp: scaled("t"), sine: scaled(`sin(${omega}*t)`), typed: valueOf("typed") };
  return {
    text: modelText(),
    set: assignments(),
    drive: drives[kind],
    init: kind === "release" ? valueOf("init") : "",
    omega: kind === "sine" ? omega : null,
    input: valueOf("input"),
    output: valueOf("output"),
    until: byId("until").valueAsNumber,
    layout: valueOf("layout"),
    ...state.band,
  };
}

function command(tool, ending) {
  const { text, set, drive, init, input, output, until } = question();
  const settings = Object.entries(set).map(([name, value]) => `${name}=${value}`).join(", ");
  const options = { set: settings, init, drive: input && `${input}=${drive}`, output, until };
  return [tool, ...(state.name && !isEdited() ? [state.name.replace(/^-/, "./-")] : ["-e", text]),
    ...Object.entries(options).filter(([, value]) => value).flatMap(([name, value]) => [`--${name}`, `${value}`]), ...ending]
    .map((word) => (/^[\w./=-]+$/.test(word) ? word : `'${word.replace(/'/g, "'\\''")}'`)).join(" ");
}

function showChoices(id, names, chosen) {
  const select = byId(id);
  if ([...select.options].map((option) => option.value).join() !== names.join()) {
    select.replaceChildren(...names.map((name) => element("option", {}, name)));
  }
  select.value = chosen;
}

function markStale(words) {
  byId("stale").textContent = words;
  byId("results").classList.toggle("is-stale", Boolean(words));
}

async function updatePicture() {
  const { serial } = state;
  const asked = question();
  const answer = await ask("picture", asked);
  if (serial !== state.serial) return;
  player.show(answer, asked.until);
  byId("symbols").innerHTML = answer.symbols || "";
  document.dispatchEvent(new Event("animated"));
}

function show(answer) {
  state.last = answer;
  showChoices("input", answer.inputs, answer.input);
  showChoices("output", answer.outputs, answer.output);
  const { motion, bode } = answer;
  if (!valueOf("until") && motion && motion.length) byId("until").value = motion[motion.length - 1][0];
  if (bode) state.band = { low: bode[0][0], high: bode[bode.length - 1][0] };
  if (bode && !valueOf("omega")) byId("omega").value = Math.sqrt(state.band.low * state.band.high).toPrecision(2);
  plots.show(answer);
  showResults(answer);
  later("picture", PICTURE_DELAY_MS, updatePicture);
}

async function update() {
  const waited = state.busySince === null ? Infinity : performance.now() - state.busySince;
  state.waiting = waited < PATIENCE_MS;
  if (state.waiting) return later("retry", PATIENCE_MS - waited, update);
  clearTimeout(state.timers.retry);
  clearTimeout(state.timers.picture);
  later("slow", 4 * PATIENCE_MS, () => markStale("Stale: still working"));
  const serial = ++state.serial;
  state.busySince = performance.now();
  const answer = await ask("numbers", question());
  return serial === state.serial ? take(answer) : undefined;
}

function take(answer) {
  state.busySince = null;
  clearTimeout(state.timers.slow);
  if (answer.parameters && showParameters(answer.parameters, answer.values, modelText(), update)) return update();
  showError(answer.error, state.name);
  markStale(answer.error ? "Stale: see the error under the model" : "");
  if (!answer.error) show(answer);
  document.dispatchEvent(new Event("answered"));
  return state.waiting ? update() : undefined;
}

function refit() {
  byId("until").value = "";
  state.band = {};
  plots.refit();
  update();
}

function showDriveFields() {
  const kind = valueOf("drive");
  const shown = { size: !["release", "typed"].includes(kind), omega: kind === "sine", typed: kind === "typed", init: kind === "release" };
  for (const [id, on] of Object.entries(shown)) byId(`${id}-field`).hidden = !on;
}

function chooseDrive(kind) {
  byId("drive").value = kind;
  if (kind === "release" && !valueOf("init") && !hasStart() && state.last && state.last.node) {
    byId("init").value = `${state.last.node} = 0.1`;
  }
  showDriveFields();
  plots.refit();
  update();
}

const hasStart = () => /^[^#\n]*(\binit\b|\(0\)\s*=)/m.test(modelText());

function connect() {
  const on = (id, event, work) => byId(id).addEventListener(event, work);
  const stem = () => (state.name || "model").replace(/\.msd$/, "");
  for (const id of ["omega", "until"]) on(id, "input", () => valueOf(id) && update());
  for (const id of ["size", "typed", "init"]) on(id, "input", () => chooseDrive(valueOf("drive")));
  for (const id of ["input", "output"]) on(id, "change", refit);
  on("drive", "change", () => chooseDrive(valueOf("drive")));
  on("layout", "change", updatePicture);
  on("fit", "click", refit);
  on("reset", "click", () => {
    resetParameters();
    update();
  });
  on("pin", "click", () => {
    const pinned = byId("pin").ariaPressed !== "true";
    byId("pin").ariaPressed = pinned;
    plots.pin(pinned);
  });
  on("download", "click", () => save(`${stem()}.msd`, modelText(), "text/plain"));
  on("copy", "click", () => {
    const words = command("msd-sim", ["--plot", `${stem()}.png`]);
    Object.assign(byId("command"), { hidden: false, textContent: words });
    navigator.clipboard.writeText(words).catch(() => getSelection().selectAllChildren(byId("command")));
  });
  on("report", "click", async () => {
    const answer = await ask("report", { ...question(), title: stem(), command: command("msd-report", ["--save", `${stem()}.html`]) });
    if (answer.error) showError(answer.error, state.name);
    else save(`${stem()}.html`, answer.html, "text/html");
  });
}

function open({ name, text }) {
  state.name = name;
  document.title = byId("name").textContent = name || "msd";
  byId("design").hidden = byId("actions").hidden = false;
  plots = makePlots({
    onTime: (t) => player.pauseAt(t),
    onFrequency(omega) {
      byId("omega").value = omega.toPrecision(3);
      chooseDrive("sine");
    },
  });
  player = makePlayer({
    onTick: plots.moveCursor,
    onRelease(node, value) {
      byId("init").value = `${node} = ${value}`;
      chooseDrive("release");
    },
  });
  startEditor(text, update);
  connect();
  chooseDrive(hasStart() ? "release" : "step");
}

async function start() {
  const model = await ask("model");
  if (model.error) return markStale(model.error.message);
  if (model.text !== null) {
    open(model);
    return followFile(update);
  }
  const examples = await ask("examples");
  const chosen = examples.find(({ name }) => name === new URLSearchParams(location.search).get("example"));
  byId("back").hidden = false;
  return chosen ? open(chosen) : showGallery(examples);
}

start();
