"""A careless person at the editor: seeded random clicks, double clicks, keys, undoing and reloading.

1. The download holds only edits made by a control that was aimed at.
2. Undo gives back the last state exactly.
3. Tab always moves on.
4. Whatever has the focus is in view.
"""

import os
import random

import pandas as pd
import pytest

import browsing
import probekit
from browsing import downloaded, show, wait_for_words
from samples import KITCHEN, MONEY, RIVER, bank_dictionary, bank_inventory, bank_usages
from support import Bag

pytestmark = pytest.mark.usefixtures("undrawn_figures")
page = browsing.page

STEPS, SEEDS = 120, int(os.environ.get("PROBEKIT_SEEDS", "1"))
USAGES = pd.DataFrame(
    bank_usages(RIVER, 16, year=1900) + bank_usages(MONEY, 14, year=2000) + bank_usages(KITCHEN, 8, year=2000)
)
SENSES = pd.DataFrame(bank_dictionary() + bank_inventory(3))
RUNS = {
    "tag": (1280, lambda: probekit.tag(USAGES, SENSES, encoder=Bag(), language="de", check=8, out="out")),
    "senses": (390, lambda: probekit.senses(USAGES, encoder=Bag(), split=0.65, out="out")),
    "change": (800, lambda: probekit.change(USAGES, "bank", by="year", encoder=Bag(), out="out")),
}
#: The controls that make an edit, and the keys that answer.
EDITING = ("Drop", "Approve", "Replace", "Save", "Merge", "Add the sense", "an answer")
ANSWERS = "0123"
HELPERS = """
// The keys' clock moves only when the person pauses, however busy the machine is.
window.clock = 1;
Object.defineProperty(KeyboardEvent.prototype, "timeStamp", { get: () => clock });
window.labelOf = (node) => node.matches(".choices button") ? "an answer" : node.textContent.trim();
window.isSeen = (node) => {
  const box = node.getBoundingClientRect();
  const isOnTop = node.closest("dialog, .toolbar");
  const bars = isOnTop ? [] : [...document.querySelectorAll(".toolbar")];
  const floor = Math.min(innerHeight, ...bars.map((bar) => bar.getBoundingClientRect().top));
  return Math.min(box.bottom, floor) - Math.max(box.top, 0) >= Math.min(box.height, 30) - 1;
};
"""
LOOK = """() => {
  const focused = document.activeElement, hasMoved = focused !== window.lastFocused;
  window.lastFocused = focused;
  clock += 2000;
  const mark = document.querySelector(".queue mark");
  return {
    file: inventoryFile(editors[0]), edits: editors[0].done.length, hasMoved,
    shown: all(document, ".cluster > :is(h3, .definition, .examples)").map((node) => node.textContent),
    asked: mark?.parentElement.textContent, isAskedSeen: Boolean(mark) && isSeen(mark),
    isInAForm: dialog.open,
    focused: focused.matches("button") ? labelOf(focused) : focused.tagName, kind: focused.className,
    isFocusSeen: focused === document.body || isSeen(focused),
  };
}"""
#: Keys scroll smoothly, and nobody aims at a moving page.
UNTIL_STILL = """async () => {
  for (let still = 0; still < 4; ) {
    const last = scrollY;
    await new Promise(requestAnimationFrame);
    still = scrollY === last ? still + 1 : 0;
  }
}"""
AIM = """(chance) => {
  const within = dialog.open ? "dialog" : ":is(.queue, .words)";
  const controls = [...document.querySelectorAll(`${within} :is(button:enabled, input, .more > summary)`)]
    .filter((node) => node.checkVisibility() && !node.matches("[data-file], th *"));
  const labels = [...new Set(controls.map((node) => node.matches(".count") ? "" : labelOf(node)))];
  const label = labels[Math.floor(chance[0] * labels.length)];
  const alike = controls.filter((node) => (node.matches(".count") ? "" : labelOf(node)) === label);
  const node = alike[Math.floor(chance[1] * alike.length)];
  node.scrollIntoView({ block: "center" });
  const box = node.getBoundingClientRect();
  // The person takes a moment to aim.
  lastClick = undefined;
  return { x: box.x + box.width / 2, y: box.y + box.height / 2, label };
}"""


class Person:
    def __init__(self, page, seed):
        self.page, self.draw, self.log = page, random.Random(seed), []
        self.now, self.earlier, self.uses_keys, self.made = page.evaluate(LOOK), [], False, 0

    @property
    def story(self):
        return " ".join(map(str, self.log[-10:]))

    def step(self):
        acts = {self.click: 8, self.type: 3, self.tab: 5, self.scroll: 3, self.enter: 4, self.answer: 3}
        acts |= {self.undo: 2, self.escape: 1, self.reload: 0.4}
        (act,) = self.draw.choices(list(acts), list(acts.values()))
        self.log.append(act.__name__)
        act()

    def after(self, is_aimed=False, keeps_focus_in_view=True):
        before, self.now = self.now, self.page.evaluate(LOOK)
        if self.now["edits"] == before["edits"]:
            assert self.now["file"] == before["file"], self.story
        else:
            assert is_aimed and self.now["edits"] == before["edits"] + 1, self.story
            self.earlier.append(before)
            self.made += 1
        if keeps_focus_in_view and self.now["hasMoved"]:
            assert self.now["isFocusSeen"], f"{self.now['focused']}.{self.now['kind']}: {self.story}"
        return before

    def press(self, key):
        self.log.append(key)
        self.page.keyboard.press(key)

    def click(self):
        aim = self.page.evaluate(AIM, [self.draw.random(), self.draw.random()])
        count = self.draw.choice([1, 1, 2])
        self.log.append((aim["label"], count))
        self.page.mouse.click(aim["x"], aim["y"], click_count=count)
        self.uses_keys = False
        self.after(aim["label"] in EDITING)

    def type(self):
        """Into a form, or on the page, where no word may answer a usage or press a button."""
        if self.now["isAskedSeen"] and self.draw.random() < 0.5:
            self.press("n")
            self.after()
        words = self.draw.choice(["invoice", "big bill", "edge 2", "cash desk", "1 or 2 things", "20th"])
        # In a form, the space bar is meant to press the button that has the focus.
        self.page.keyboard.type(words.replace(" ", "") if self.now["isInAForm"] else words)
        self.after(keeps_focus_in_view=False)

    def tab(self):
        self.uses_keys = True
        for _ in range(self.draw.randint(1, 3)):
            self.press(self.draw.choice(["Tab", "Tab", "Shift+Tab"]))
            before = self.after()
            # From a dialog's last button, Firefox goes to its own bar, which the page cannot see.
            assert self.now["hasMoved"] or before["focused"] in ("BODY", "Cancel"), self.story

    def scroll(self):
        keys = ["ArrowDown", "ArrowUp", "PageDown", "PageUp", "End", "ArrowRight", "ArrowLeft"]
        for key in self.draw.choices(keys if self.uses_keys else [*keys, "Space", "Space"], k=3):
            self.press(key)
        self.page.evaluate(UNTIL_STILL)
        self.after(keeps_focus_in_view=False)

    def enter(self):
        """Enter is aimed at an open form, or at a button that was tabbed to. Held down, it acts once."""
        if self.now["focused"] in ("Undo", "Redo", "A", "SUMMARY", "SELECT"):
            return
        is_aimed = self.now["isInAForm"] or (self.uses_keys and self.now["focused"] in EDITING)
        for _ in range(self.draw.choice([1, 3])):
            self.page.keyboard.down("Enter")
        self.page.keyboard.up("Enter")
        self.after(is_aimed)

    def answer(self):
        self.now = self.page.evaluate(LOOK)
        self.press(self.draw.choice(ANSWERS))
        before = self.after(is_aimed=bool(self.now["asked"]) and not self.now["isInAForm"])
        changed = set(self.now["file"].splitlines()) - set(before["file"].splitlines())
        if self.now["file"].partition("\n")[0] == before["file"].partition("\n")[0]:
            assert all(before["asked"] in line for line in changed), "only the usage on show is answered"

    def escape(self):
        self.press("Escape")
        self.after(keeps_focus_in_view=False)

    def undo(self):
        if self.now["isInAForm"] or self.now["focused"] == "INPUT" or not self.earlier:
            return
        self.press("Control+z")
        self.now, expected = self.page.evaluate(LOOK), self.earlier.pop()
        assert (self.now["file"], self.now["shown"]) == (expected["file"], expected["shown"]), self.story

    def reload(self):
        self.page.reload()
        wait_for_words(self.page)
        self.uses_keys = False
        before = self.after(keeps_focus_in_view=False)
        assert (self.now["asked"], self.now["shown"]) == (before["asked"], before["shown"])


def test_typing_answers_nothing_and_quick_digits_do(page):
    page.add_init_script(HELPERS)
    show(page, RUNS["tag"][1]().report)
    page.locator(".queue mark").click()

    def after_typing(text):
        page.keyboard.type(text)
        return page.evaluate(LOOK)

    assert after_typing("nin effect\n")["focused"] == "TEXTAREA"
    made = after_typing("binding, as in 1 law\n2 not 1 more\n")
    assert made["edits"] == 1 and '"in effect","binding, as in 1 law"' in made["file"]
    for text in ("the 1 law\n", "3 things\n", "2nd"):
        now = after_typing(text)
        assert (now["file"], now["asked"], now["isInAForm"]) == (made["file"], made["asked"], False), text
        assert "typing" in page.inner_text(".toolbar")
    browsing.control(page, "Drop").first.focus()
    assert after_typing("the state\n")["file"] == made["file"]
    page.locator(".queue mark").click()
    assert after_typing("121")["edits"] == 4


@pytest.mark.parametrize("seed", range(SEEDS))
@pytest.mark.parametrize("name", RUNS)
def test_a_careless_person(page, name, seed):
    width, run = RUNS[name]
    page.set_viewport_size({"width": width, "height": 800})
    page.add_init_script(HELPERS)
    show(page, run().report)
    untouched, person = downloaded(page), Person(page, f"{name} {seed}")
    for _ in range(STEPS):
        person.step()
    assert person.made >= 3 and downloaded(page) == person.now["file"].removeprefix("\ufeff")
    person.escape()
    page.locator("h1").click()
    person.now = page.evaluate(LOOK)
    while person.earlier:
        person.undo()
    assert downloaded(page) == untouched
