"use strict";

for (const list of document.querySelectorAll(".words")) {
  const search = list.querySelector("input");
  const words = [...list.querySelectorAll(".word")];
  for (const word of words) {
    // Plots are drawn when a word opens, so that a page of hundreds of words loads quickly.
    word.addEventListener("toggle", () => drawScatter(word));
    if (word.open) drawScatter(word);
  }
  if (!search) continue;
  search.hidden = false;
  search.addEventListener("input", () => {
    const wanted = search.value.trim().toLowerCase();
    for (const word of words) {
      word.hidden = !word.querySelector("b").textContent.toLowerCase().includes(wanted);
    }
  });
}

function drawScatter(word) {
  const sentences = word.querySelectorAll("li[data-place]");
  if (!sentences.length || word.querySelector(".scatter")) return;
  const namespace = "http://www.w3.org/2000/svg";
  const plot = document.createElementNS(namespace, "svg");
  plot.setAttribute("viewBox", "0 0 540 300");
  const caption = document.createElement("p");
  caption.textContent = "Each dot is a usage, on the first two principal components. Point at one to read it.";
  for (const sentence of sentences) {
    const [x, y] = sentence.dataset.place.split(" ").map(Number);
    const dot = document.createElementNS(namespace, "circle");
    dot.setAttribute("cx", 15 + 510 * x);
    dot.setAttribute("cy", 285 - 270 * y);
    dot.setAttribute("r", 5);
    dot.setAttribute("fill", sentence.closest(".cluster").style.getPropertyValue("--colour"));
    dot.addEventListener("pointerenter", () => caption.replaceChildren(...sentence.cloneNode(true).childNodes));
    plot.append(dot);
  }
  const frame = document.createElement("div");
  frame.className = "scatter";
  frame.append(plot, caption);
  word.querySelector("summary").after(frame);
}
