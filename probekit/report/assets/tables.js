// Sorting tables, and searching tables and word lists for a word.

const collator = new Intl.Collator(undefined, { numeric: true });

function makeSortable(table) {
  const heads = all(table, "th");
  const rows = all(table, "tbody tr");
  heads.forEach((head, column) => {
    head.append(element("button", { type: "button" }, ...head.childNodes));
    head.addEventListener("click", () => {
      const isNumber = head.matches(".number");
      const descends = head.ariaSort ? head.ariaSort === "ascending" : isNumber;
      for (const other of heads) other.ariaSort = null;
      head.ariaSort = descends ? "descending" : "ascending";
      const keyed = rows.map((row) => {
        const text = row.cells[column].textContent;
        // A cell may open with a number, as "-0.25 ± 0.04" and "<0.001" do.
        return { row, text, value: /^<?-?\d/.test(text) ? parseFloat(text.replace(/^<.*/, "0")) : NaN };
      });
      const order = (a, b) => a.value - b.value || collator.compare(a.text, b.text);
      keyed.sort((a, b) => !a.text - !b.text || (descends ? order(b, a) : order(a, b)));
      for (const { row } of keyed) table.tBodies[0].append(row);
    });
  });
}

// Each table with words, and each word list: its items, and the place that says "No match".
function searchables() {
  const tables = all(document, "th[data-words]").map((head) => ({
    frame: head.closest(".scroll"),
    items: all(head.closest("table"), "tbody tr").map((row) => [row, row.cells[head.cellIndex]]),
  }));
  const lists = all(document, ".words").map((frame) => ({
    frame,
    items: all(frame, ".word").map((word) => [word, word.querySelector("summary b")]),
  }));
  return [...tables, ...lists];
}

function addSearch() {
  const found = searchables();
  if (!found.some(({ items }) => items.length > 1)) return;
  const input = element("input", { type: "search", placeholder: "Find a word", ariaLabel: "Find a word" });
  const status = element("span", { role: "status" });
  const first = document.querySelector("th[data-words], .words").closest("section");
  first.before(element("div", { className: "search", role: "search" }, input, status));
  for (const table of found) table.frame.after((table.none = element("p", { hidden: true }, "No match.")));
  input.addEventListener("input", () => {
    const wanted = folded(input.value);
    const words = new Set();
    for (const { items, none } of found) {
      for (const [item, name] of items) {
        item.hidden = !folded(name.textContent).includes(wanted);
        if (!item.hidden) words.add(name.textContent);
      }
      none.hidden = items.some(([item]) => !item.hidden);
    }
    status.textContent = !wanted ? "" : words.size ? `${countOf(words.size, "word")} found.` : "No match.";
  });
}

all(document, "table").forEach(makeSortable);
addSearch();
