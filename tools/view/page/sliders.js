// A slider and a field for each parameter, in the unit that it was typed in.
import { byId, element } from "./shared.js";

const rows = new Map();
const STEPS_TO_A_DECADE = 100;

// As the library takes them, by name.
export function assignments() {
  return Object.fromEntries([...rows].filter(([, row]) => row.value !== null)
    .map(([name, { value, unit }]) => [name, unit ? `${value} [${unit}]` : `${value}`]));
}

// A slider spans two decades each way. One that starts at 0 is even, and so is a count.
function scaleFor(start, isCount) {
  if (isCount) return { min: 1, max: Math.max(4 * start, 10), toValue: (x) => x, toPlace: (x) => x };
  if (start === 0) return { min: -200, max: 200, toValue: (x) => x / 100, toPlace: (x) => 100 * x };
  return {
    min: -2 * STEPS_TO_A_DECADE,
    max: 2 * STEPS_TO_A_DECADE,
    toValue: (x) => (x ? Number((start * 10 ** (x / STEPS_TO_A_DECADE)).toPrecision(3)) : start),
    toPlace: (x) => STEPS_TO_A_DECADE * Math.log10(Math.max(x / start, 1e-9)),
  };
}

function makeRow(parameter, text, onChange) {
  const { name, unit } = parameter;
  const start = parameter.value === null ? 1 : parameter.value;
  const isCount = (text.match(/\.\.[^\n:;]*/g) || []).some((end) => end.split(/\W+/).includes(name));
  const { min, max, toValue, toPlace } = scaleFor(start, isCount);
  const slider = element("input", { type: "range", min, max, step: 1, ariaLabel: name });
  const field = element("input", { type: "number", step: "any", id: `value-${name}` });
  const row = {
    unit,
    definition: JSON.stringify(parameter),
    value: parameter.value === null && !parameter.derived ? start : null,
    node: element("div", { className: "slider" },
      element("label", { htmlFor: field.id }, name), slider, field, unit || ""),
    show(value) {
      if (document.activeElement !== field) field.value = Number(value.toPrecision(8));
      if (document.activeElement !== slider) slider.value = toPlace(value);
      slider.ariaValueText = `${field.value} ${unit || ""}`;
      row.node.classList.toggle("is-set", row.value !== null);
    },
  };
  const set = (value) => {
    if (!Number.isFinite(value)) return;
    row.value = value;
    row.show(value);
    onChange();
  };
  slider.addEventListener("input", () => set(toValue(slider.valueAsNumber)));
  field.addEventListener("input", () => set(field.valueAsNumber));
  row.show(start);
  return row;
}

// A parameter whose definition was edited loses what was set. Returns whether any value changed.
export function showParameters(defined, present, text, onChange) {
  const before = JSON.stringify(assignments());
  const old = new Map(rows);
  rows.clear();
  for (const parameter of defined) {
    const row = old.get(parameter.name);
    const same = row && row.definition === JSON.stringify(parameter);
    rows.set(parameter.name, same ? row : makeRow(parameter, text, onChange));
  }
  const nodes = [...rows.values()].map((row) => row.node);
  const shown = [...byId("sliders").children];
  if (nodes.length !== shown.length || nodes.some((node, k) => node !== shown[k])) {
    byId("sliders").replaceChildren(...nodes);
  }
  for (const { name, value } of present || []) {
    const row = rows.get(name);
    if (row && row.value === null && value !== null) row.show(value);
  }
  return JSON.stringify(assignments()) !== before;
}

export const resetParameters = () => rows.clear();
