// The figures and the formulas.
import { byId, element, rounded } from "./shared.js";

const MARKS = { stable: "✓", marginal: "≈", unstable: "✗" };
const withUnit = (value, unit) => (Number.isFinite(value) ? `${rounded(value)} ${unit}` : "none");

// The one nearest to instability.
function margin(list, unit) {
  const [least] = list.filter(([, size]) => size !== null).sort((a, b) => Math.abs(a[1]) - Math.abs(b[1]));
  return least ? `${rounded(least[1], 3)}${unit} at ${withUnit(least[0], "rad/s")}` : "no crossing";
}

function figures({ poles: report, metrics, margins, linearised }) {
  const poles = report && report.system;
  const pair = poles && poles.poles.find(({ im }) => im > 0);
  return [
    poles && [linearised ? "Verdict, linearised" : "Verdict", `${MARKS[poles.verdict]} ${poles.verdict}`],
    pair && ["ζ of the slowest pair", withUnit(pair.zeta, "")],
    pair && ["Its ωn", withUnit(pair.omega, "rad/s")],
    metrics && ["Overshoot", withUnit(metrics.overshoot, "%")],
    metrics && ["Settling time, 2%", withUnit(metrics.settling_time, "s")],
    margins && ["Gain margin, as a loop gain", margin(margins.gain, " dB")],
    margins && ["Phase margin", margin(margins.phase, "°")],
  ].filter(Boolean);
}

// The formulas are the library's MathML, in which it has quoted the model's names.
export function showResults(answer) {
  byId("figures").replaceChildren(...figures(answer).map(([name, value]) =>
    element("div", {}, element("dt", {}, name), element("dd", {}, value))));
  byId("transfer").innerHTML = answer.transfer || "";
  byId("response").innerHTML = answer.response || "";
  byId("notes").replaceChildren(...[
    ...(answer.linearised ? ["The motion is of the nonlinear model. All else is of its linearisation."] : []),
    ...Object.entries(answer.missing).map(([part, why]) => `No ${part}: ${why}`),
    ...Object.keys(answer.warnings).map((words) => `Warning: ${words}`),
  ].map((words) => element("li", {}, words)));
}
