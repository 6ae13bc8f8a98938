// One word's senses as the reader has edited them. Every edit is a renaming or a move, and undoing replays the rest.

// A usages file reads these as no value.
const NOT_NAMES = {{ not_names | tojson }};
const NO_SENSE = {{ no_sense | tojson }};

class WordSenses {
  constructor(word) {
    const clusters = all(word, ".cluster");
    this.sentences = all(word, ".cluster li");
    this.first = clusters.flatMap((cluster, group) => all(cluster, "li").map(() => group));
    this.firstNames = clusters.map((cluster) => cluster.dataset.sense ?? "");
    this.isProposed = clusters.map((cluster) => "proposed" in cluster.dataset);
    this.noSense = this.firstNames.findIndex((name, group) => !name && !this.isProposed[group]);
    if (this.noSense < 0) this.noSense = this.firstNames.push("") - 1;
  }

  replay(edits) {
    [this.groups, this.names, this.movedAlone] = [[...this.first], [...this.firstNames], new Set()];
    for (const { group, name, usages = [], alone } of edits) {
      if (name) this.names[group] = name;
      for (const usage of usages) this.groups[usage] = group;
      if (alone) this.movedAlone.add(usages[0]);
    }
  }

  members(group) {
    return this.groups.flatMap((itsGroup, usage) => (itsGroup === group ? [usage] : []));
  }

  senses() {
    const used = new Set(this.groups);
    return this.names.flatMap((name, group) => (name && used.has(group) ? [group] : []));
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

  // `rows` are this word's lines of the file, each without its first cell. A proposal counts once it is accepted.
  lines(rows) {
    // As in guards.py: no spreadsheet splits on this semicolon, and so none finds a formula after it.
    const defused = (name) => name.replace(/;(?="?(?:=|[+@-][\w(]))/g, "\u037e");
    const cells = this.names.map((name) => `"${(/^'*\s*[=+@-]/.test(name) ? "'" : "") + defused(name).replaceAll('"', '""')}",`);
    return this.groups.flatMap((group, usage) => (this.isProposed[group] ? [] : [cells[group] + rows[usage]]));
  }
}
