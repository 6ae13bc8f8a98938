// Joins a word list's history to its views, and adds the bar that undoes, redoes and downloads.

function makeEditable(list, position) {
  const [hash, content] = list.dataset.inventory.split(" ");
  const history = new EditHistory(hash, position);
  const views = all(list, ".word");
  const words = views.map((view, word) => new WordSenses(view, word).replay([]));
  const editors = new Map();
  const editorOf = (word) => editors.get(word) ?? editors.set(word, new WordEditor(views[word], words[word], history)).get(word);
  history.listen((changed) => {
    for (const word of changed) {
      words[word].replay(history.of(word));
      editorOf(word).show();
    }
  });
  const queue = new Queue(words, history);
  if (queue.view) list.prepend(queue.view);
  list.append(toolbar(history, () => downloadInventory(content, words, history)));
  history.load();
  views.forEach((view, word) => whenOpen(view, () => editorOf(word).show()));
}

async function downloadInventory(content, words, history) {
  const { header, rows } = await unpacked(content).json();
  const lines = words.flatMap((senses) => senses.lines(rows[senses.word], header.startsWith("sense,checked,")));
  // Excel needs the mark to read UTF-8.
  download("inventory.csv", ["\ufeff", header, lines.join("")]);
  const next = document.querySelector(".queue") ? NEXT_ROUND : "probekit tag YOUR_TEXT --senses inventory.csv";
  history.markDownloaded(`Downloaded ${countOf(lines.length, "row")}. Next: ${next}`);
}

function toolbar(history, save) {
  // Undoing twice is what a double click on Undo means.
  const undo = element("button", { type: "button", onclick: () => history.undo() }, "Undo");
  const redo = element("button", { type: "button", onclick: () => history.redo() }, "Redo");
  const state = element("b");
  const status = element("span", { role: "status" });
  const bar = element("div", { className: "toolbar" }, undo, redo, button("Download the inventory", save, { className: "main" }), state, status);
  history.listen((_, message) => {
    undo.disabled = !history.done.length;
    redo.disabled = !history.undone.length;
    const kept = history.isKept ? "" : " This browser cannot keep them.";
    state.textContent = history.isDownloaded ? "" : `Edits are not yet downloaded.${kept}`;
    status.textContent = status.title = message;
    bar.classList.toggle("has-edits", history.done.length > 0);
  });
  addEventListener("keydown", (event) => {
    const isHere = bar.parentElement.contains(event.target) && !event.target.matches("input");
    if (!isHere || !(event.ctrlKey || event.metaKey) || event.key.toLowerCase() !== "z") return;
    event.preventDefault();
    if (event.shiftKey) history.redo();
    else history.undo();
  });
  return bar;
}

// The tables are the run's own, and one of them would pass for the edited inventory.
document.addEventListener("click", (event) => {
  const file = event.target.closest("[data-file]");
  if (!file || !document.querySelector(".has-edits")) return;
  file.parentElement.querySelector("[role=alert]")?.remove();
  file.parentElement.append(element("span", { role: "alert" }, " This file has none of your edits. “Download the inventory” has them."));
});
