// A word's usages as dots. A click, a tap or Enter pins a dot's sentence, and the arrow keys move between dots.

const SVG = "http://www.w3.org/2000/svg";
const [PLOT_WIDTH, PLOT_HEIGHT, REACH] = [540, 300, 30];
const PLOT_HELP = "Each dot is a usage, and near dots are alike. Click or tap one to pin its sentence, or use the arrow keys and Enter.";

function shape(tag, attributes) {
  const made = document.createElementNS(SVG, tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  return made;
}

const colourOf = (cluster) => cluster.style.getPropertyValue("--colour");

function sidesOf(word) {
  const [hollow, filled] = ["hollow", "filled"].map((kind) => word.querySelector(`li[data-${kind}]`)?.dataset[kind]);
  return hollow && filled ? element("p", { className: "sides" }, `○ ${hollow} ● ${filled}`) : "";
}

function drawScatter(word) {
  const dots = all(word, "li[data-place]").map((sentence) => {
    const [across, up] = sentence.dataset.place.split(" ").map(Number);
    const [x, y] = [15 + (PLOT_WIDTH - 30) * across, PLOT_HEIGHT - 15 - (PLOT_HEIGHT - 30) * up];
    return { sentence, x, y, circle: shape("circle", { cx: x, cy: y, r: 5, "fill-opacity": sentence.dataset.hollow ? 0 : 1, "stroke-width": 1.5 }) };
  });
  if (!dots.length) return;
  dots.sort((a, b) => a.x - b.x);
  const plot = shape("svg", { viewBox: `0 0 ${PLOT_WIDTH} ${PLOT_HEIGHT}`, tabindex: 0, role: "application", "aria-label": PLOT_HELP });
  for (const dot of dots) plot.append(dot.circle);
  const legend = element("div", { className: "legend" });
  const caption = element("p", { ariaLive: "polite" }, PLOT_HELP);
  const pinned = element("div", { className: "pinned", ariaLive: "polite" });
  const frame = element("div", { className: "scatter" }, plot, element("div", {}, legend, sidesOf(word), pinned, caption));
  word.querySelector(".cluster").before(frame);

  let current, held;
  const textOf = (dot) => dot.sentence.firstElementChild.cloneNode(true);
  const point = (dot) => {
    current?.circle.classList.remove("current");
    (current = dot)?.circle.classList.add("current");
    caption.replaceChildren(dot && dot !== held ? textOf(dot) : PLOT_HELP);
  };
  const pin = (dot) => {
    held?.circle.classList.remove("held");
    (held = dot)?.circle.classList.add("held");
    pinned.replaceChildren(...(dot ? [textOf(dot), dot.sentence.querySelector("small")?.cloneNode(true) ?? ""] : []));
    if (dot) word.dispatchEvent(new CustomEvent("pinned", { detail: { sentence: dot.sentence, pinned } }));
    point(current);
  };
  // A finger seldom lands on a dot, so the nearest counts.
  const nearest = (event) => {
    const at = new DOMPoint(event.clientX, event.clientY).matrixTransform(plot.getScreenCTM().inverse());
    const distance = (dot) => Math.hypot(dot.x - at.x, dot.y - at.y);
    const dot = dots.reduce((a, b) => (distance(b) < distance(a) ? b : a));
    return distance(dot) <= REACH ? dot : undefined;
  };
  plot.addEventListener("pointermove", (event) => point(nearest(event)));
  plot.addEventListener("click", (event) => {
    pin((current = nearest(event)) === held ? undefined : current);
    // On a phone the sentence stands below the plot, perhaps behind the toolbar.
    if (held) pinned.scrollIntoView({ block: "nearest" });
  });
  plot.addEventListener("keydown", (event) => {
    const step = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 }[event.key];
    if (step) point(dots.at(current ? (dots.indexOf(current) + step) % dots.length : 0));
    else if (event.key === "Enter" || event.key === " ") pin(current ?? dots[0]);
    else if (event.key === "Escape") pin(undefined);
    else return;
    event.preventDefault();
  });

  const paint = () => {
    const clusters = all(word, ".cluster:not([hidden])").filter((cluster) => cluster.querySelector("li[data-place]"));
    legend.replaceChildren(...clusters.map((cluster) => {
      for (const sentence of all(cluster, "li")) {
        for (const part of ["fill", "stroke"]) circles.get(sentence)?.setAttribute(part, sentence.colour ?? colourOf(cluster));
      }
      const swatch = element("i", { className: "swatch" });
      swatch.style.background = colourOf(cluster);
      return element("span", {}, swatch, cluster.dataset.sense ?? cluster.querySelector("h3").textContent);
    }));
    pin(held);
  };
  const circles = new Map(dots.map((dot) => [dot.sentence, dot.circle]));
  word.addEventListener("edited", paint);
  paint();
}
