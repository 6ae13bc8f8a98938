// The editor's one state: the edits that were made, and those that were undone. Every view follows from it.

class EditHistory {
  done = [];
  undone = [];
  // The edits that the last download had.
  downloaded = "[]";
  isKept = true;
  #listeners = [];

  // Edits are kept under the list's hash, so they follow the run wherever its folder goes.
  constructor(hash, position) {
    this.key = `probekit edits ${position} ${hash}`;
    // Version 0.2 kept its edits by the page's path. That entry is read, and never changed.
    this.earlierKey = `probekit ${location.pathname} ${position} ${hash}`;
    // It names the edits of the report that was last edited at this address, which `rerun` replaces.
    this.latestKey = `probekit latest ${location.pathname} ${position}`;
    addEventListener("storage", (event) => event.key === this.key && this.load());
  }

  // A listener gets the words that changed, and a message for the reader.
  listen(listener) {
    this.#listeners.push(listener);
  }

  of(word) {
    return this.done.filter((edit) => edit.word === word);
  }

  get isDownloaded() {
    return JSON.stringify(this.done) === this.downloaded;
  }

  load() {
    const before = this.done;
    let message = "";
    try {
      const { done, undone = [], downloaded = "[]" } = JSON.parse(localStorage.getItem(this.key)) ?? { done: JSON.parse(localStorage.getItem(this.earlierKey)) ?? [] };
      Object.assign(this, { done, undone, downloaded });
      const latest = localStorage.getItem(this.latestKey);
      if (latest && latest !== this.key) message = "The last report here has edits that you never downloaded. probekit rerun keeps that report under inputs, in this folder.";
    } catch {
      this.isKept = false;
    }
    this.#tell([...before, ...this.done], message);
  }

  // `replaced` is an edit that this one takes the place of, as each letter of a name does.
  apply(edit, replaced) {
    this.done = [...this.done.filter((other) => other !== replaced), edit];
    this.undone = [];
    this.#save([edit], edit.told);
  }

  cancel(edit, message) {
    this.done = this.done.filter((other) => other !== edit);
    this.#save([edit], message);
  }

  undo() {
    const edit = this.done.pop();
    if (!edit) return;
    this.undone.push(edit);
    this.#save([edit], `Undone: ${edit.told}`);
  }

  redo() {
    const edit = this.undone.pop();
    if (!edit) return;
    this.done.push(edit);
    this.#save([edit], edit.told);
  }

  markDownloaded(message) {
    this.downloaded = JSON.stringify(this.done);
    this.#save([], message);
  }

  say(message) {
    this.#tell([], message);
  }

  #save(changed, message) {
    const { done, undone, downloaded } = this;
    try {
      localStorage.setItem(this.key, JSON.stringify({ done, undone, downloaded }));
      localStorage.setItem(this.latestKey, this.isDownloaded ? "" : this.key);
    } catch {
      this.isKept = false;
    }
    this.#tell(changed, message);
  }

  #tell(changed, message) {
    const words = new Set(changed.map((edit) => edit.word));
    for (const listener of this.#listeners) listener(words, message);
  }
}
