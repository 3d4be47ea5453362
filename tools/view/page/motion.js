// The library's animated SVG, run by the page's own clock.
import { byId, rounded } from "./shared.js";

// The value of a node that puts it under a point of the picture.
function valueAt(body, point) {
  const { slides, turns } = body.dataset;
  const [x, y, a, b] = (slides || turns).split(" ").map(Number);
  if (slides) return ((point.x - x) * a + (point.y - y) * b) / (a * a + b * b);
  const angle = (Math.atan2(point.y - y, point.x - x) - a) * b;
  return Math.atan2(Math.sin(angle), Math.cos(angle));
}

export function makePlayer({ onTick, onRelease }) {
  let svg = null;
  let seconds = 10;
  let until = 1;
  let share = 0;
  let playing = false;
  let last = 0;

  function seek(to) {
    share = Math.min(Math.max(to, 0), 0.99999);
    if (svg) svg.setCurrentTime(share * seconds);
    byId("seek").value = share;
    byId("clock").value = `t = ${rounded(share * until, 3)} s`;
    onTick(share * until);
  }

  function play(on) {
    playing = on;
    byId("play").textContent = on ? "Pause" : "Play";
  }

  function tick(now) {
    if (playing) seek((share + (now - last) / 1000 / seconds * byId("speed").value) % 1);
    last = now;
    requestAnimationFrame(tick);
  }

  function drag(down) {
    const body = down.target.closest("[data-node]");
    if (!body) return;
    const toPicture = svg.getScreenCTM().inverse();
    const place = (event) => new DOMPoint(event.clientX, event.clientY).matrixTransform(toPicture);
    const start = place(down);
    play(false);
    body.setPointerCapture(down.pointerId);
    body.onpointermove = (event) => {
      const { x, y } = place(event);
      body.setAttribute("transform", `translate(${x - start.x} ${y - start.y})`);
    };
    body.onpointerup = (event) => {
      body.onpointermove = body.onpointerup = null;
      onRelease(body.dataset.node, Number(valueAt(body, place(event)).toPrecision(3)));
      seek(0);
      play(true);
    };
  }

  byId("picture").addEventListener("pointerdown", drag);
  byId("play").addEventListener("click", () => play(!playing));
  byId("seek").addEventListener("input", (event) => {
    play(false);
    seek(event.target.valueAsNumber);
  });
  play(!matchMedia("(prefers-reduced-motion: reduce)").matches);
  requestAnimationFrame(tick);

  return {
    show(answer, span) {
      until = span || 1;
      byId("picture").innerHTML = answer.svg || "";
      svg = byId("picture").querySelector("svg");
      const animation = svg && svg.querySelector("animate");
      seconds = animation ? parseFloat(animation.getAttribute("dur")) : 10;
      if (svg) svg.pauseAnimations();
      const pace = seconds >= until ? `${rounded(seconds / until)} times slower` : `${rounded(until / seconds)} times faster`;
      byId("pace").textContent = answer.error ? answer.error.message : answer.missing.motion ||
        `Normal speed is ${rounded(seconds / until) === "1" ? "real time" : `${pace} than life`}. Drag a mass, and let it go.`;
      seek(share);
    },
    pauseAt(t) {
      play(false);
      seek(t / until);
    },
  };
}
