// One word's senses on the page, with the controls that edit them.

const COLOURS = {{ colours | tojson }};

class WordEditor {
  constructor(word, senses, history) {
    Object.assign(this, { word, senses, history, views: all(word, ".cluster") });
    this.summary = word.querySelector("summary span");
    this.firstSummary = this.summary.textContent;
    this.titles = this.views.map((view) => view.querySelector("h3").textContent);
    // The group that each sentence is listed under.
    this.listedUnder = [...senses.first];
    word.addEventListener("toggle", ({ target }) => (target === word ? this.show() : this.equipSentences()), true);
    word.addEventListener("pinned", ({ detail }) => detail.pinned.append(this.sentenceControls(detail.sentence)));
  }

  // A sentence that was just moved stays where it is, and says where it went, so that nothing slides under the pointer.
  show() {
    const { senses, word } = this;
    const isEdited = this.history.of(senses.word).length > 0;
    const held = document.activeElement;
    const wasInside = word.contains(held);
    const listed = senses.groups.map((group, usage) => (this.staying?.has(usage) && word.open ? this.listedUnder[usage] : group));
    if (!word.open) this.staying = undefined;
    for (let group = 0; group < Math.max(senses.names.length, this.views.length); group++) this.showGroup(group, listed);
    this.listedUnder = listed;
    senses.sentences.forEach((sentence, usage) => {
      const group = senses.groups[usage];
      sentence.classList.toggle("moved", group !== listed[usage]);
      if (group !== listed[usage]) sentence.dataset.moved = `Moved to ${senses.names[group] || "no sense"}`;
      if (sentence.dataset.place) sentence.colour = colourOf(this.views[group]);
    });
    const names = senses.senses().map((group) => `“${senses.names[group]}”`);
    this.summary.textContent = isEdited ? `edited · ${countOf(names.length, "sense")}: ${names.join(", ")}` : this.firstSummary;
    word.classList.toggle("edited", isEdited);
    this.equipSentences();
    word.dispatchEvent(new Event("edited"));
    if (wasInside && document.activeElement !== held) (held.checkVisibility() ? held : word.querySelector("summary")).focus({ preventScroll: true });
  }

  showGroup(group, listed) {
    const { senses } = this;
    const under = (groups) => groups.flatMap((itsGroup, usage) => (itsGroup === group ? [usage] : []));
    const [members, name] = [senses.members(group), senses.names[group]];
    const view = (this.views[group] ??= this.newView(group));
    view.hidden = !members.length && !listed.includes(group);
    if (name) view.dataset.sense = name;
    const isAsFound = String(members) === String(under(senses.first));
    const keepsItsTitle = senses.isPending[group] || (isAsFound && name === senses.firstNames[group]);
    view.querySelector("h3").textContent = keepsItsTitle ? this.titles[group] : `${name || "No sense"}: ${countOf(members.length, "usage")}`;
    view.classList.toggle("changed", !isAsFound);
    if (name || senses.gaps[group]) this.showControls(view, group);
    if (String(under(listed)) !== String(under(this.listedUnder))) this.layOut(view, under(listed).map((usage) => senses.sentences[usage]));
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

  // The controls are made once, so that none is replaced while it is being used.
  showControls(view, group) {
    const { senses } = this;
    if (!view.controls) {
      const controls = senses.gaps[group] ? [this.adoptButton(group)] : this.senseControls(group);
      view.querySelector("h3").after((view.controls = element("div", { className: "controls" }, ...controls)));
    }
    if (senses.gaps[group]) return;
    const [input, merge, split, drop] = view.controls.children;
    if (input !== document.activeElement) input.value = senses.names[group];
    drop.disabled = !senses.members(group).length;
    merge.disabled = drop.disabled || senses.senses().length < 2;
    split.disabled = !senses.branch(group).length;
  }

  adoptButton(gap) {
    return button("Make it a sense", () => this.addSense(this.senses.adopt(gap)));
  }

  senseControls(group) {
    const { senses } = this;
    const others = () => senses.senses().filter((other) => other !== group);
    return [
      this.nameField(group),
      menuButton("Merge into", () => others().map((other) => [senses.names[other], () => this.restructure(senses.merge(group, other))])),
      button("Split", () => this.addSense(senses.split(group))),
      button("Drop", () => this.restructure(senses.drop(group))),
    ];
  }

  // A name counts as it is typed, and all its letters are one edit.
  nameField(group) {
    const { senses, history } = this;
    const input = element("input", { ariaLabel: "The sense's name", maxLength: 200 });
    let typing, before;
    const cancel = (message) => {
      if (typing) history.cancel(typing, message);
      else history.say(message);
      typing = undefined;
    };
    const settle = () => {
      typing = undefined;
      input.value = before = senses.names[group];
    };
    input.onfocus = input.onblur = settle;
    input.oninput = () => {
      const typed = input.value.trim();
      const fault = senses.faultOf(typed, group);
      if (fault || typed === before) return cancel(fault);
      const replaced = typing;
      history.apply((typing = senses.rename(group, typed, before)), replaced);
    };
    input.onkeydown = ({ key }) => {
      if (key === "Escape") cancel("The name is as it was.");
      if (key === "Escape" || key === "Enter") settle();
    };
    return input;
  }

  restructure(edit) {
    this.staying = undefined;
    this.history.apply(edit);
  }

  // The new sense is shown, and asks for its name.
  addSense(edit) {
    this.restructure(edit);
    this.word.open = true;
    const input = this.views[edit.group].querySelector("input");
    input.scrollIntoView({ block: "center" });
    input.focus();
    input.select();
  }

  // Only the sentences on show get controls, since a word may have thousands.
  equipSentences() {
    const lists = this.word.open ? all(this.word, ".cluster > ul, .more[open] > ul") : [];
    for (const sentence of lists.flatMap((list) => [...list.children])) {
      if (!sentence.querySelector(".controls")) sentence.append(this.sentenceControls(sentence));
    }
  }

  sentenceControls(sentence) {
    const { senses } = this;
    const usage = senses.sentences.indexOf(sentence);
    const moveTo = (group) => () => {
      (this.staying ??= new Set()).add(usage);
      this.history.apply(senses.move(usage, group));
    };
    const choices = () => [
      ...senses.senses().filter((group) => group !== senses.groups[usage]).map((group) => [senses.names[group], moveTo(group)]),
      ["A new sense", () => this.addSense({ ...senses.addSense(senses.freshName("sense"), [usage]), alone: true })],
      ...(senses.groups[usage] === senses.noSense ? [] : [["No sense", moveTo(senses.noSense)]]),
    ];
    return element("div", { className: "controls" }, menuButton("Move to", choices));
  }
}
