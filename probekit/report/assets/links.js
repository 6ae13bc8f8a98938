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
  if (event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  const address = link.getAttribute("href");
  // A notebook's frame has no address of its own.
  if (location.protocol !== "about:") history.pushState(null, "", address);
  reveal(idIn(address));
});
addEventListener("hashchange", () => reveal(idIn(location.hash)));
