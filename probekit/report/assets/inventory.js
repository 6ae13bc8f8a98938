// One word's senses as the reader has edited them, and the actions that edit them. Each action returns an edit,
// which names a group or moves usages to it.

// A usages file reads these as no value.
const NOT_NAMES = {{ not_names | tojson }};
const NO_SENSE = {{ no_sense | tojson }};

class WordSenses {
  constructor(view, word) {
    const clusters = all(view, ".cluster");
    this.word = word;
    this.label = view.querySelector("summary b").textContent;
    this.sentences = all(view, ".cluster li");
    this.first = clusters.flatMap((cluster, group) => all(cluster, "li").map(() => group));
    this.firstNames = clusters.map((cluster) => cluster.dataset.sense ?? "");
    this.gaps = clusters.map((cluster) => cluster.dataset.gap);
    this.isPending = clusters.map((cluster) => "pending" in cluster.dataset);
    this.noSense = this.firstNames.findIndex((name, group) => !name && !this.isPending[group]);
    if (this.noSense < 0) this.noSense = this.firstNames.push("") - 1;
  }

  replay(edits) {
    this.groups = [...this.first];
    this.names = [...this.firstNames];
    this.movedAlone = new Set();
    this.checked = new Set();
    this.rejected = new Map();
    // A split is the clusterer's guess, so it ends the checks of the usages that it divides.
    this.divided = new Set();
    for (const { group, name, usages = [], alone, checks, divides = [] } of edits) {
      for (const usage of divides) this.divided.add(usage);
      if (alone || checks !== undefined) this.divided.delete(checks ?? usages[0]);
      if (name) this.names[group] = name;
      for (const usage of usages) this.groups[usage] = group;
      if (alone) this.movedAlone.add(usages[0]);
      if (checks !== undefined) this.checked.add(checks);
      const senses = group === this.noSense && this.senses();
      if (senses) for (const usage of usages) this.rejected.set(usage, senses);
    }
    return this;
  }

  // The senses that a usage's answer "none of these" was given against. An older table names none, and means all.
  rejectedBy(usage) {
    const stored = JSON.parse(this.sentences[usage].dataset.noneOf ?? "null")?.map(folded);
    const wasRejected = (group) => this.firstNames[group] && (!stored || stored.includes(folded(this.firstNames[group])));
    return this.rejected.get(usage) ?? [...this.firstNames.keys()].filter(wasRejected);
  }

  // "None of these" is asked again once there is a new sense.
  isAnswered(usage) {
    const isStale = this.groups[usage] === this.noSense && this.senses().some((group) => !this.rejectedBy(usage).includes(group));
    return this.checked.has(usage) && !isStale;
  }

  rename(group, name, before) {
    return { word: this.word, group, name, told: `Renamed “${before}” to “${name}”.` };
  }

  move(usage, group) {
    const destination = group === this.noSense ? "out of its sense" : `to “${this.names[group]}”`;
    return { word: this.word, group, usages: [usage], alone: true, told: `Moved the usage ${destination}.` };
  }

  merge(group, into) {
    return { word: this.word, group: into, usages: this.members(group), told: `Merged “${this.names[group]}” into “${this.names[into]}”.` };
  }

  drop(group) {
    return { word: this.word, group: this.noSense, usages: this.members(group), told: `Dropped “${this.names[group]}”. Its usages have no sense.` };
  }

  split(group) {
    const divides = this.members(group).filter((usage) => !this.movedAlone.has(usage) || this.checked.has(usage));
    return { ...this.addSense(this.freshName(this.names[group]), this.branch(group)), divides };
  }

  adopt(gap, more = []) {
    const name = this.faultOf(this.gaps[gap]) ? this.freshName("sense") : this.gaps[gap];
    return this.addSense(name, [...new Set([...more, ...this.members(gap)])]);
  }

  addSense(name, usages) {
    return { word: this.word, group: this.names.length, name, usages, told: `Made “${name}” a sense, with ${countOf(usages.length, "usage")}.` };
  }

  members(group) {
    return this.groups.flatMap((itsGroup, usage) => (itsGroup === group ? [usage] : []));
  }

  senses() {
    const used = new Set(this.groups);
    return this.names.flatMap((name, group) => (name && used.has(group) ? [group] : []));
  }

  openGaps() {
    return this.gaps.flatMap((name, group) => (name && this.members(group).length ? [group] : []));
  }

  definitionOf(group) {
    return this.members(group).flatMap((usage) => this.sentences[usage].querySelector(".gloss")?.textContent ?? []).join("; ");
  }

  named(name) {
    return this.senses().find((group) => folded(this.names[group]) === folded(name));
  }

  faultOf(name, group) {
    if (!name) return "A sense needs a name.";
    if (NOT_NAMES.includes(name) || folded(name) === NO_SENSE) return `“${name}” would be read as an empty cell. Choose another name.`;
    const other = this.named(name);
    return other === undefined || other === group ? "" : `There is already a sense “${name}”. To join the two, merge them.`;
  }

  freshName(stem) {
    let number = 2;
    while (this.named(`${stem} ${number}`) !== undefined) number++;
    return `${stem} ${number}`;
  }

  // The smaller side of the highest fork among a sense's usages. One that was moved in alone stays put.
  branch(group) {
    const leaves = this.sentences.flatMap((sentence, usage) => {
      if (!sentence.dataset.leaf) return [];
      const [place, height] = sentence.dataset.leaf.split(" ").map(Number);
      return [{ usage, place, height, tree: this.first[usage] }];
    });
    leaves.sort((a, b) => a.tree - b.tree || a.place - b.place);
    const inside = [];
    let [cut, highest, gap] = [0, 0, 0];
    leaves.forEach(({ usage, height, tree }, at) => {
      if (this.groups[usage] === group && !this.movedAlone.has(usage)) {
        if (inside.length && gap > highest) [cut, highest] = [inside.length, gap];
        inside.push(usage);
        gap = 0;
      }
      gap = Math.max(gap, leaves[at + 1]?.tree === tree ? height : Infinity);
    });
    return 2 * cut < inside.length ? inside.slice(0, cut) : inside.slice(cut);
  }

  // `rows` are this word's lines of the file, less the cells that are written here. A pending usage counts once it is checked.
  lines(rows, hasMarks) {
    // As in guards.py: no spreadsheet splits on this semicolon, and so none finds a formula after it.
    const defused = (name) => name.replace(/;(?="?(?:=|[+@-][\w(]))/g, "\u037e");
    const cell = (text) => `"${(/^'*\s*[=+@-]/.test(text) ? "'" : "") + defused(text).replaceAll('"', '""')}",`;
    return this.groups.flatMap((group, usage) => {
      const { order, mark, checked } = this.sentences[usage].dataset;
      const answered = order && this.checked.has(usage) ? mark || "yes" : (checked ?? "");
      const itsMark = answered && this.divided.has(usage) ? "cluster" : answered;
      const isNone = itsMark && itsMark !== "cluster" && !this.names[group];
      const noneOf = isNone ? JSON.stringify(this.rejectedBy(usage).map((sense) => this.names[sense])) : "";
      const marks = hasMarks ? cell(itsMark) + cell(noneOf) : "";
      return this.isPending[group] && !itsMark ? [] : [cell(this.names[group]) + marks + rows[usage]];
    });
  }
}
