// Checking tags: one usage at a time, and one key for each.

const SENSE_KEYS = "123456789abcdefghijklmopqrstuvwxyz";
const QUEUE_HELP = "Press a sense's key. 0 is none of these, N is a new sense, and the arrow keys skip and go back. A random sample counts up to its first unanswered usage.";
const NEXT_ROUND = "probekit rerun FOLDER --senses inventory.csv";

class Queue {
  // `words` are the list's WordSenses.
  constructor(words, history) {
    this.history = history;
    const items = words.flatMap((senses) =>
      senses.sentences.flatMap((sentence, usage) => (sentence.dataset.order ? [{ senses, usage, sentence, order: Number(sentence.dataset.order) }] : [])),
    );
    const titleOf = ({ sentence }) => sentence.dataset.part ?? (sentence.dataset.mark ? "Random sample" : "Most doubtful");
    const wordOf = ({ senses, sentence }) => (sentence.dataset.mark ? senses.word : -1);
    items.sort((a, b) => wordOf(a) - wordOf(b) || a.order - b.order);
    const titles = new Set(["Random sample", "Most doubtful", ...items.map(titleOf)]);
    this.parts = [...titles].map((title) => ({ title, items: items.filter((item) => titleOf(item) === title) })).filter((part) => part.items.length);
    if (this.parts.length) this.build();
  }

  build() {
    for (const part of this.parts) part.tab = button("", () => this.open(part));
    this.progress = element("progress");
    this.heading = element("p", { className: "heading" });
    this.sentence = element("div", { className: "sentence", ariaLive: "polite" });
    this.choices = element("div", { className: "choices" });
    const steps = [button("← Back", () => this.step(-1)), button("Skip →", () => this.step(1))];
    const tabs = element("div", { className: "controls" }, ...this.parts.map((part) => part.tab), ...steps, this.progress);
    const properties = { className: "queue", tabIndex: 0, role: "group", ariaLabel: "Check usages" };
    this.view = element("div", properties, tabs, this.heading, this.sentence, this.choices, element("small", {}, QUEUE_HELP));
    this.view.addEventListener("keydown", (event) => this.press(event));
    this.history.listen((words) => words.size && this.follow());
    this.part = this.parts[0];
    this.at = 0;
    this.show();
  }

  isDone({ senses, usage }) {
    return senses.isAnswered(usage);
  }

  open(part) {
    this.part = part;
    this.at = this.nextUnchecked(0);
    this.show();
    this.view.focus({ preventScroll: true });
  }

  nextUnchecked(from) {
    const at = this.part.items.findIndex((item, at) => at >= from && !this.isDone(item));
    if (at >= 0) return at;
    // After the last, any that were skipped or must be asked again come up.
    return from ? this.nextUnchecked(0) : this.part.items.length;
  }

  // An answer that is undone comes up again.
  follow() {
    const { word, checks } = this.history.undone.at(-1) ?? {};
    const undone = this.part.items.findIndex(({ senses, usage }) => senses.word === word && usage === checks);
    this.at = undone >= 0 ? undone : this.nextUnchecked(this.at);
    this.show();
  }

  step(by) {
    this.at = Math.min(Math.max(this.at + by, 0), this.part.items.length);
    this.show();
  }

  press(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    const choice = this.options.find(({ key }) => key === event.key.toLowerCase());
    if (!step && !choice) return;
    event.preventDefault();
    // A key that is held down would answer for sentences that nobody read.
    if (step) this.step(step);
    else if (!event.repeat) this.answer(choice);
  }

  answer({ edit }) {
    this.history.apply({ ...edit(), checks: this.part.items[this.at].usage });
    this.view.focus({ preventScroll: true });
  }

  optionsFor({ senses, usage }) {
    const known = senses.senses().map((group) => ({ group, label: senses.names[group], more: senses.definitionOf(group), edit: () => senses.move(usage, group) }));
    const gaps = senses.openGaps().map((gap) => ({ label: senses.gaps[gap], more: "a gap, which this makes a sense", edit: () => senses.adopt(gap, [usage]) }));
    return [
      ...[...known, ...gaps].map((option, at) => ({ ...option, key: SENSE_KEYS[at] ?? "" })),
      { key: "0", group: senses.noSense, label: "None of these", edit: () => senses.move(usage, senses.noSense) },
      { key: "n", label: "A new sense", edit: () => senses.addSense(senses.freshName("sense"), [usage]) },
    ];
  }

  show() {
    const done = (part) => part.items.filter((item) => this.isDone(item)).length;
    for (const part of this.parts) {
      part.tab.textContent = `${part.title}: ${done(part)} of ${part.items.length} checked`;
      part.tab.ariaPressed = String(part === this.part);
    }
    Object.assign(this.progress, { max: this.part.items.length, value: done(this.part), ariaLabel: "Checked" });
    const item = this.part.items[this.at];
    this.options = item ? this.optionsFor(item) : [];
    this.heading.replaceChildren(...(item ? [element("b", {}, item.senses.label), ` ${item.sentence.dataset.remark ?? ""}`] : []));
    const end = `That was the last. Download the inventory, and run: ${NEXT_ROUND}`;
    this.sentence.replaceChildren(...(item ? all(item.sentence, ":scope > span, :scope > small").map((part) => part.cloneNode(true)) : [end]));
    this.choices.replaceChildren(...this.options.map((option) => this.choiceButton(option, item)));
  }

  choiceButton(option, item) {
    const isChosen = this.isDone(item) && item.senses.groups[item.usage] === option.group;
    const choice = button(element("kbd", {}, option.key.toUpperCase()), () => this.answer(option), { ariaPressed: String(isChosen) });
    choice.append(" ", element("b", {}, option.label), ` ${option.more ?? ""}`);
    return choice;
  }
}
