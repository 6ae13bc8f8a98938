// Brings the page to life. A large one first unpacks its words.

function start() {
  all(document, "table").forEach(makeSortable);
  keepTablesFitted();
  addSearch();
  for (const word of all(document, ".word")) whenOpen(word, () => drawScatter(word), ["printing"]);
  all(document, "[data-inventory]").forEach(makeEditable);
  reveal(idIn(location.hash));
}

async function unpackWords(holder) {
  const bodies = await unpacked(holder.dataset.words).json();
  // They were escaped when the page was written.
  all(document, ".word").forEach((word, at) => word.insertAdjacentHTML("beforeend", bodies[at]));
  holder.remove();
}

const packedWords = document.querySelector("template[data-words]");
if (packedWords) unpackWords(packedWords).then(start);
else start();
