// What the whole page shares: making elements, and downloads.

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
});

// A word gets its plot and controls when it opens, so that a page of hundreds of words loads quickly.
// `events` may name others after which it must be ready.
function whenOpen(word, prepare, events = []) {
  let isPrepared = false;
  const once = () => {
    if (!word.open || isPrepared) return;
    isPrepared = true;
    prepare();
  };
  for (const name of ["toggle", ...events]) word.addEventListener(name, once);
  once();
}
