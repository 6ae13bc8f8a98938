// What the whole page shares: making elements, downloads, links and printing.

const all = (root, selector) => [...root.querySelectorAll(selector)];
const folded = (text) => text.normalize("NFC").trim().replace(/\s+/g, " ").toLowerCase();
const countOf = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

// Children that are strings become text, never markup.
function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

// Files lie in the page gzipped, in base64.
function unpacked(content) {
  const binary = atob(content);
  const bytes = new Uint8Array(binary.length).map((_, at) => binary.charCodeAt(at));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip")));
}

function download(name, parts) {
  const link = element("a", { download: name, href: URL.createObjectURL(new Blob(parts, { type: "application/octet-stream" })) });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60000);
}

document.addEventListener("click", async (event) => {
  const button = event.target.closest("[data-file]");
  if (button) download(button.dataset.file, [await unpacked(button.dataset.content).blob()]);
  const link = event.target.closest('a[href^="#"]');
  if (!link) return;
  // In a notebook's frame, the browser would look for the target in the notebook.
  event.preventDefault();
  const target = document.getElementById(link.getAttribute("href").slice(1));
  if (target.matches("details")) target.open = true;
  const focused = target.querySelector("summary") ?? Object.assign(target, { tabIndex: -1 });
  target.scrollIntoView();
  focused.focus({ preventScroll: true });
});

let openedToPrint = [];
addEventListener("beforeprint", () => {
  openedToPrint = all(document, "details:not([open])");
  for (const details of openedToPrint) details.open = true;
});
addEventListener("afterprint", () => {
  for (const details of openedToPrint.splice(0)) details.open = false;
});

// A word gets its plot and controls when it opens, so that a page of hundreds of words loads quickly.
function whenOpen(word, prepare) {
  let isPrepared = false;
  const once = () => {
    if (!word.open || isPrepared) return;
    isPrepared = true;
    prepare();
  };
  word.addEventListener("toggle", once);
  once();
}
