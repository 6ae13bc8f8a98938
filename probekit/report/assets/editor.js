// The controls that edit a word list's senses, and the bar that undoes, keeps and downloads the edits.

const COLOURS = {{ colours | tojson }};

function button(label, key, onclick, disabled = false) {
  const made = element("button", { type: "button", onclick, disabled }, label);
  made.dataset.key = key;
  return made;
}

function menu(label, key, choices) {
  const select = element("select", { ariaLabel: label }, new Option(`${label}…`), ...choices.map(([text]) => new Option(text)));
  select.onchange = () => choices[select.selectedIndex - 1]?.[1]();
  select.dataset.key = key;
  return select;
}

class WordEditor {
  constructor(word, apply, say) {
    Object.assign(this, { word, apply, say, senses: new WordSenses(word), views: all(word, ".cluster") });
    this.summary = word.querySelector("summary span");
    this.firstSummary = this.summary.textContent;
    this.titles = this.views.map((view) => view.querySelector("h3").textContent);
    this.shown = this.views.map((_, group) => String(this.senses.first.flatMap((itsGroup, usage) => (itsGroup === group ? [usage] : []))));
    this.firstShown = [...this.shown];
    word.addEventListener("toggle", () => this.equipSentences(), true);
    word.addEventListener("pinned", ({ detail }) => detail.pinned.append(this.sentenceControls(detail.sentence, "pinned")));
  }

  show(edits) {
    const { senses, word } = this;
    const focused = word.contains(document.activeElement) ? document.activeElement : null;
    const next = focused?.closest("li")?.nextElementSibling;
    senses.replay(edits);
    for (let group = 0; group < Math.max(senses.names.length, this.views.length); group++) this.showGroup(group);
    this.summary.textContent = edits.length ? `edited · ${senses.senses().map((group) => senses.names[group]).join(" / ")}` : this.firstSummary;
    for (const controls of all(word, "li > .controls")) controls.remove();
    this.equipSentences();
    word.dispatchEvent(new Event("edited"));
    if (!focused) return;
    const again = next?.querySelector("button, select") ?? word.querySelector(`[data-key="${focused.dataset.key}"]`);
    (again?.checkVisibility() && !again.disabled ? again : word.querySelector("summary")).focus({ preventScroll: true });
  }

  showGroup(group) {
    const { senses } = this;
    const [members, name] = [senses.members(group), senses.names[group]];
    const view = (this.views[group] ??= this.newView(group));
    view.hidden = !members.length;
    if (name) view.dataset.sense = name;
    const isAsFound = String(members) === this.firstShown[group];
    const title = `${name || (senses.isProposed[group] ? "To check" : "No sense")}: ${countOf(members.length, "usage")}`;
    view.querySelector("h3").textContent = isAsFound && name === senses.firstNames[group] ? this.titles[group] : title;
    // These describe the usages as they were found.
    for (const fact of all(view, ".fact")) fact.hidden = !isAsFound && !senses.isProposed[group];
    view.querySelector(":scope > .controls")?.remove();
    if (name && members.length) view.querySelector("h3").after(this.senseControls(group, members));
    if (String(members) !== this.shown[group]) this.layOut(view, members.map((usage) => senses.sentences[usage]));
    this.shown[group] = String(members);
  }

  newView(group) {
    const view = element("div", { className: "cluster" }, element("h3"));
    view.dataset.shown = 5;
    view.style.setProperty("--colour", group === this.senses.noSense ? COLOURS.at(-1) : COLOURS[(group - 1) % (COLOURS.length - 1)]);
    this.word.append(view);
    return view;
  }

  layOut(view, sentences) {
    const wereOpen = all(view, ".more").map((fold) => fold.open);
    const [shown, size] = [Number(view.dataset.shown), Number(view.closest(".words").dataset.fold)];
    for (const list of all(view, ":scope > ul, .more")) list.remove();
    view.append(element("ul", {}, ...sentences.slice(0, shown)));
    for (let first = shown; first < sentences.length; first += size) {
      const batch = sentences.slice(first, first + size);
      const properties = { className: "more", open: wereOpen.shift() ?? false };
      view.append(element("details", properties, element("summary", {}, `${batch.length} more`), element("ul", {}, ...batch)));
    }
  }

  senseControls(group, members) {
    const { senses, apply } = this;
    const name = senses.names[group];
    const input = element("input", { value: name, ariaLabel: "The sense's name", maxLength: 200 });
    input.dataset.key = `name-${group}`;
    const rename = () => {
      const typed = input.value.trim();
      const fault = senses.faultOf(typed, group);
      if (fault) [input.value] = [name, this.say(fault)];
      else if (typed !== name) apply({ group, name: typed }, `Renamed “${name}” to “${typed}”.`);
    };
    // Leaving the field by a click must not replace the control that is being clicked.
    input.onchange = () => (isPressed ? addEventListener("click", rename, { once: true }) : setTimeout(rename));
    const merges = senses.senses().filter((other) => other !== group).map((other) => [
      senses.names[other],
      () => apply({ group: other, usages: members }, `Merged “${name}” into “${senses.names[other]}”.`),
    ]);
    const branch = senses.branch(group);
    const split = () => {
      const edit = { group: senses.names.length, name: senses.freshName(name), usages: branch };
      apply(edit, `Split ${countOf(branch.length, "usage")} off as “${edit.name}”.`);
    };
    const drop = () => apply({ group: senses.noSense, usages: members }, `Dropped “${name}”. Its usages have no sense.`);
    const merge = merges.length ? menu("Merge into", `merge-${group}`, merges) : "";
    return element("div", { className: "controls" }, input, merge, button("Split", `split-${group}`, split, !branch.length), button("Drop", `drop-${group}`, drop));
  }

  // Only the sentences on show get controls, since a word may have thousands.
  equipSentences() {
    const lists = this.word.open ? all(this.word, ".cluster > ul, .more[open] > ul") : [];
    for (const sentence of lists.flatMap((list) => [...list.children])) {
      if (!sentence.querySelector(".controls")) sentence.append(this.sentenceControls(sentence));
    }
  }

  sentenceControls(sentence, key) {
    const { senses } = this;
    const usage = senses.sentences.indexOf(sentence);
    const move = (group, name) => () => {
      const destination = group === senses.noSense ? "out of its sense" : `to “${name ?? senses.names[group]}”`;
      this.apply({ group, name, usages: [usage], alone: true }, `Moved the usage ${destination}.`);
    };
    const others = senses.senses().filter((group) => group !== senses.groups[usage]);
    const choices = others.map((group) => [senses.names[group], move(group)]);
    choices.push(["A new sense", move(senses.names.length, senses.freshName("sense"))]);
    if (senses.groups[usage] !== senses.noSense) choices.push(["No sense", move(senses.noSense)]);
    const proposed = senses.isProposed[senses.groups[usage]] ? senses.firstNames.indexOf(sentence.dataset.proposal || null) : -1;
    const accept = others.includes(proposed) ? button(`Accept “${senses.names[proposed]}”`, `accept-${key ?? usage}`, move(proposed)) : "";
    return element("div", { className: "controls" }, accept, menu("Move to", `move-${key ?? usage}`, choices));
  }
}

let isPressed = false;
addEventListener("pointerdown", () => (isPressed = true), true);
for (const end of ["pointerup", "pointercancel"]) addEventListener(end, () => (isPressed = false), true);

function makeEditable(list, position) {
  const [hash, content] = list.dataset.inventory.split(" ");
  // Browsers may give all local files one storage.
  const key = `probekit ${location.pathname} ${position} ${hash}`;
  const words = all(list, ".word");
  const editors = new Map();
  const status = element("span", { role: "status" }, "Edits are kept in this browser. Download them to use them.");
  const say = (text) => (status.textContent = text);
  let edits = [];

  const editsOf = (word) => edits.filter((edit) => edit.word === word);
  const editorOf = (word) => {
    const apply = (edit, message) => change([...edits, { ...edit, word, told: message }], word, message);
    if (!editors.has(word)) editors.set(word, new WordEditor(words[word], apply, say));
    return editors.get(word);
  };
  const show = (changed) => {
    for (const word of new Set(changed)) editorOf(word).show(editsOf(word));
    undo.disabled = !edits.length;
  };
  const change = (changed, word, message) => {
    edits = changed;
    show([word]);
    try {
      localStorage.setItem(key, JSON.stringify(edits));
      say(message);
    } catch {
      say(`${message} This browser cannot keep edits, so download them before you leave.`);
    }
  };
  const load = () => {
    const before = edits;
    try {
      edits = JSON.parse(localStorage.getItem(key)) ?? [];
    } catch {
      say("This browser cannot keep edits, so download them before you leave.");
    }
    show([...before, ...edits].map((edit) => edit.word));
  };
  const save = async () => {
    const { header, rows } = await unpacked(content).json();
    const lines = words.flatMap((_, word) => {
      const { senses } = editorOf(word);
      senses.replay(editsOf(word));
      return senses.lines(rows[word]);
    });
    // Excel needs the mark to read UTF-8.
    download("inventory.csv", ["\ufeff", header, lines.join("")]);
    say(`Downloaded ${countOf(lines.length, "usage")}. Next: probekit tag YOUR_TEXT --senses inventory.csv`);
  };

  const undo = button("Undo", "undo", () => change(edits.slice(0, -1), edits.at(-1).word, `Undone: ${edits.at(-1).told}`));
  const saving = Object.assign(button("Download the inventory", "save", save), { className: "main" });
  list.append(element("div", { className: "toolbar" }, undo, saving, status));
  load();
  addEventListener("storage", (event) => event.key === key && load());
  // The tables are the run's own, and one of them would pass for the edited inventory.
  document.addEventListener("click", (event) => {
    const file = event.target.closest("[data-file]");
    if (file && edits.length) {
      file.parentElement.querySelector("[role=alert]")?.remove();
      file.parentElement.append(element("span", { role: "alert" }, " This file has none of your edits. “Download the inventory” has them."));
    }
  });
  words.forEach((entry, word) => whenOpen(entry, () => show([word])));
}

all(document, "[data-inventory]").forEach(makeEditable);
