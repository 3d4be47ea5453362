// The four plots. An axis grows when a curve would leave it, and shrinks only when it is refitted.
/* global Dygraph */
import { byId, element, rounded } from "./shared.js";

const BLUE = "#0072b2";
const ORANGE = "#c04a00";

// One row for each x of either curve.
function merged(now, pinned) {
  return [...now.map(([x, y]) => [x, y, null]), ...pinned.map(([x, y]) => [x, null, y])]
    .sort((a, b) => a[0] - b[0]);
}

function widened(range, values, margin) {
  const finite = values.filter(Number.isFinite);
  const low = finite.reduce((a, b) => Math.min(a, b), Infinity);
  const high = finite.reduce((a, b) => Math.max(a, b), -Infinity);
  if (!finite.length || (range && low >= range[0] && high <= range[1])) return range;
  const pad = margin * (high - low || Math.abs(high) || 1);
  return range ? [low < range[0] ? low - pad : range[0], high > range[1] ? high + pad : range[1]]
    : [low - pad, high + pad];
}

class Plot {
  constructor(id, { logarithmic = false, ...options }) {
    const number = (value) => rounded(value);
    const format = { axisLabelFormatter: number, valueFormatter: number };
    Object.assign(this, { node: byId(id), logarithmic, points: [], pinned: [], across: null, up: null });
    this.graph = new Dygraph(this.node, [[1, null, null], [2, null, null]], {
      labels: ["x", "now", "pinned"],
      colors: [BLUE, "#666"],
      strokeWidth: 2,
      connectSeparatedPoints: true,
      gridLineColor: "#ddd",
      series: { pinned: { strokePattern: [5, 4], strokeWidth: 1.5 } },
      axes: { x: { ...format, logscale: logarithmic }, y: { ...format, axisLabelWidth: 62 } },
      zoomCallback: () => { this.zoomed = true; },
      ...options,
    });
    this.node.addEventListener("dblclick", () => this.unzoom());
    this.node.addEventListener("keydown", (event) => this.press(event));
  }

  unzoom() {
    this.zoomed = false;
    this.show(this.points);
  }

  press(event) {
    const move = { "+": [0.2, -0.2], "=": [0.2, -0.2], "-": [-0.33, 0.33], ArrowLeft: [-0.1, -0.1], ArrowRight: [0.1, 0.1] }[event.key];
    if (event.key === "Escape") this.unzoom();
    if (!move || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    const ends = this.graph.xAxisRange().map((x) => (this.logarithmic ? Math.log(x) : x));
    const moved = ends.map((x, k) => x + move[k] * (ends[1] - ends[0]));
    this.zoomed = true;
    this.graph.updateOptions({ dateWindow: moved.map((x) => (this.logarithmic ? Math.exp(x) : x)) });
  }

  show(points, options = {}) {
    this.points = points;
    const both = [...points, ...this.pinned];
    this.up = widened(this.up, both.map(([, y]) => y), 0.12);
    if (this.margin) this.across = widened(this.across, [0, ...both.map(([x]) => x)], this.margin);
    else if (points.length) this.across = [points[0][0], points[points.length - 1][0]];
    this.graph.updateOptions({
      file: both.length ? merged(points, this.pinned) : [[1, null, null], [2, null, null]],
      ...(this.zoomed ? {} : { dateWindow: this.across, valueRange: this.up }),
      ...options,
    });
  }
}

function drawCross(graph, name, pen, x, y, colour) {
  pen.strokeStyle = colour;
  pen.lineWidth = 2;
  pen.beginPath();
  if (name === "pinned") pen.rect(x - 4, y - 4, 8, 8);
  for (const side of name === "pinned" ? [] : [-6, 6]) {
    pen.moveTo(x - 6, y + side);
    pen.lineTo(x + 6, y - side);
  }
  pen.stroke();
}

function shadeUnstable(pen, area, graph) {
  const edge = Math.max(graph.toDomXCoord(0), area.x);
  pen.fillStyle = "#fbeee5";
  pen.fillRect(edge, area.y, Math.max(area.x + area.w - edge, 0), area.h);
}

export function makePlots({ onTime, onFrequency }) {
  let dot = null;
  const bode = (column) => ({
    logarithmic: true,
    clickCallback: (event, omega) => onFrequency(omega),
    underlayCallback(pen, area, graph) {
      if (!dot || dot[column] === null) return;
      pen.fillStyle = ORANGE;
      pen.beginPath();
      pen.arc(graph.toDomXCoord(dot[0]), graph.toDomYCoord(dot[column]), 7, 0, 2 * Math.PI);
      pen.fill();
    },
  });
  const time = new Plot("time", { xlabel: "time (s)", ylabel: " ", clickCallback: (event, t) => onTime(t) });
  const gain = new Plot("gain", { ylabel: "gain (dB)", ...bode(1) });
  const phase = new Plot("phase", { xlabel: "frequency (rad/s)", ylabel: "phase (°)", ...bode(2) });
  const poles = new Plot("poles", {
    xlabel: "real part (1/s); unstable to the right of 0",
    ylabel: "imaginary part (rad/s)",
    strokeWidth: 0,
    series: {},
    drawPoints: true,
    drawPointCallback: drawCross,
    underlayCallback: shadeUnstable,
  });
  poles.margin = 0.15;
  const all = [time, gain, phase, poles];
  const cursor = element("div", { className: "cursor" });
  time.node.append(cursor);

  return {
    show(answer) {
      dot = answer.dot;
      byId("bode").style.visibility = answer.bode ? "" : "hidden";
      // dygraphs takes a label as HTML.
      const label = element("span", {}, `${answer.output}${answer.unit ? ` (${answer.unit})` : ""}`);
      time.show(answer.motion || [], { ylabel: label.innerHTML });
      gain.show((answer.bode || []).map((row) => [row[0], row[1]]));
      phase.show((answer.bode || []).map((row) => [row[0], row[2]]));
      poles.show(answer.poles ? answer.poles.system.poles.map(({ re, im }) => [re, im]) : []);
    },
    pin(on) {
      for (const plot of all) {
        plot.pinned = on ? plot.points : [];
        plot.show(plot.points);
      }
    },
    refit() {
      for (const plot of all) Object.assign(plot, { across: null, up: null, zoomed: false });
    },
    moveCursor(t) {
      const [from, to] = time.graph.xAxisRange();
      cursor.hidden = t < from || t > to;
      cursor.style.left = `${time.graph.toDomXCoord(t)}px`;
    },
  };
}
