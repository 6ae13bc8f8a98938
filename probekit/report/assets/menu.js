// The controls that make edits. None acts on the second click of a double click, or on a key that only browses.

const DOUBLE_CLICK_MILLISECONDS = 500;
let lastClick;

// Firefox counts clicks anew if the first one brought another button under the pointer.
function isSecondClick(event) {
  const [last, isPointer] = [lastClick, event.detail > 0];
  lastClick = isPointer ? event : undefined;
  if (!isPointer || !last || last.target === event.target) return event.detail > 1;
  const hasMoved = Math.hypot(event.clientX - last.clientX, event.clientY - last.clientY) > 4;
  return event.detail > 1 || (!hasMoved && event.timeStamp - last.timeStamp < DOUBLE_CLICK_MILLISECONDS);
}

function button(label, onclick, properties = {}) {
  return element("button", { type: "button", onclick: (event) => isSecondClick(event) || onclick(), ...properties }, label);
}

const menu = element("div", { className: "menu", role: "menu", popover: "auto" });
document.body.append(menu);

menu.addEventListener("keydown", (event) => {
  const items = [...menu.children];
  const at = items.indexOf(document.activeElement);
  const next = { ArrowDown: at + 1, ArrowUp: at - 1, Home: 0, End: -1 }[event.key];
  if (event.key === "Tab") menu.hidePopover();
  if (next === undefined) return;
  event.preventDefault();
  items.at(next % items.length).focus();
});

// `choices` gives pairs of a label and an action, when the menu opens.
function menuButton(label, choices) {
  const open = () => {
    const item = ([text, act]) => button(text, () => (menu.hidePopover(), opener.focus({ preventScroll: true }), act()), { role: "menuitem" });
    menu.replaceChildren(...choices().map(item));
    if (menu.matches(":popover-open")) menu.hidePopover();
    opener.focus({ preventScroll: true });
    menu.showPopover();
    const box = opener.getBoundingClientRect();
    const fitsBelow = box.bottom + menu.offsetHeight <= innerHeight;
    menu.style.top = `${Math.max(fitsBelow ? box.bottom : box.top - menu.offsetHeight, 0)}px`;
    menu.style.left = `${Math.max(Math.min(box.left, innerWidth - menu.offsetWidth), 0)}px`;
    menu.firstChild?.focus({ preventScroll: true });
  };
  const opener = button(`${label}…`, open, { ariaHasPopup: "menu", ariaLabel: label });
  opener.onkeydown = (event) => event.key === "ArrowDown" && (event.preventDefault(), open());
  return opener;
}
