// Each word and term has an address, so that it can be cited and Back returns to the table.

function reveal(id) {
  const target = document.getElementById(id);
  if (!target) return;
  if (target.closest(".filtered")) clearSearch();
  if (target.matches("details")) target.open = true;
  const focused = target.querySelector("summary") ?? Object.assign(target, { tabIndex: -1 });
  target.scrollIntoView();
  focused.focus({ preventScroll: true });
}

const idIn = (address) => decodeURIComponent(address.slice(1));

document.addEventListener("click", (event) => {
  const link = event.target.closest('a[href^="#"]');
  if (!link) return;
  // In a notebook's frame, the browser would look for the target in the notebook.
  if (location.protocol === "about:") event.preventDefault();
  // The browser first notes where the reader is, which Back returns to.
  setTimeout(() => reveal(idIn(link.getAttribute("href"))));
});
addEventListener("hashchange", () => reveal(idIn(location.hash)));
reveal(idIn(location.hash));
