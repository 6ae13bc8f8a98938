// Sentences that open on demand: those behind a count, and the rest of a long one.

async function openCount(count) {
  const row = count.closest(".counts");
  const wasOpen = count.ariaExpanded === "true";
  for (const other of all(row, ".count")) other.ariaExpanded = "false";
  row.querySelector(".opened")?.remove();
  if (wasOpen) return;
  count.ariaExpanded = "true";
  const pool = count.closest(".word, section").querySelector(":scope > [data-pool]");
  const items = await (pool.items ??= unpacked(pool.dataset.pool).json());
  const numbers = count.dataset.sentences.split(" ");
  const total = Number(count.dataset.count);
  const remark = numbers.length < total ? `A sample of ${numbers.length}. The tables have all ${total.toLocaleString("en")}.` : "";
  // The items were escaped when the page was written.
  const list = element("ul", { innerHTML: numbers.map((number) => items[number]).join("") });
  if (count.ariaExpanded === "true" && !row.querySelector(".opened")) row.append(element("div", { className: "opened" }, element("small", {}, remark), list));
}

document.addEventListener("click", async ({ target }) => {
  if (target.matches(".count")) openCount(target);
  if (target.matches(".rest")) target.replaceWith(await unpacked(target.dataset.rest).text());
});
