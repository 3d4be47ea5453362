// The model's text, its errors, and the file that it follows.
import { ask, byId, element } from "./shared.js";

const area = byId("text");
const POLL_MS = 500;
let saved = "";

const asEdited = (text) => text.replace(/\r\n?/g, "\n");
export const modelText = () => area.value;
export const isEdited = () => area.value !== saved;

export function startEditor(text, onChange) {
  area.value = saved = asEdited(text);
  area.addEventListener("input", onChange);
  area.addEventListener("scroll", () => byId("marks").scrollTo(area.scrollLeft, area.scrollTop));
  window.addEventListener("beforeunload", (event) => isEdited() && event.preventDefault());
}

// Edits in the page are never dropped without a click.
export function followFile(onChange) {
  let latest = saved;
  const load = () => {
    area.value = saved = latest;
    byId("changed").hidden = true;
    onChange();
  };
  byId("load").addEventListener("click", load);
  setInterval(async () => {
    const { text } = await ask("model");
    if (typeof text !== "string" || asEdited(text) === latest) return;
    latest = asEdited(text);
    if (isEdited() && area.value !== latest) byId("changed").hidden = false;
    else load();
  }, POLL_MS);
}

export function showError(error, name) {
  const lines = area.value.split("\n");
  const inText = error && error.line > 0 && error.line <= lines.length &&
    (error.file === "<model>" || error.file.split("/").pop() === name);
  byId("marks").replaceChildren();
  byId("error").textContent = !error ? "" : (inText ? `Line ${error.line}: ` : "") + error.message +
    (error.corrected ? `\nCorrected:\n${error.corrected}` : "");
  if (!inText) return;
  const letters = [...lines[error.line - 1], " "];
  const column = Math.min(Math.max(error.column, 1), letters.length) - 1;
  // The hidden copy is of the whole text, so that it wraps as the text does.
  byId("marks").append([...lines.slice(0, error.line - 1), letters.slice(0, column).join("")].join("\n"),
    element("mark", {}, letters.slice(column).join("")), ["", ...lines.slice(error.line), ""].join("\n"));
  byId("marks").scrollTo(area.scrollLeft, area.scrollTop);
}
