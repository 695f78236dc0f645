// One marker's edits, which stay in this browser. See edits.py for what an edit means.

const sameSet = (a, b) => a.length === b.length && a.every((each) => b.includes(each));
const sameTicks = (a, b) => sameSet(a ?? [], b ?? []);

function freshId() {
  const numbers = crypto.getRandomValues(new Uint32Array(4));
  return [...numbers].map((number) => number.toString(16).padStart(8, "0")).join("");
}

// Each place is stored on its own, so that two tabs do not overwrite each other's work.
// It holds the changes that were saved to a file, and at most one draft that was not.
// A change is an edit, with the IDs that the page showed when it was made.
class Store {
  constructor(marker) {
    this.marker = marker;
    this.prefix = `knnlab edits ${JSON.stringify([assignment, marker.toLowerCase()])} `;
  }

  read(place) {
    return JSON.parse(localStorage.getItem(this.prefix + place)) ?? { saved: [], draft: null };
  }

  write(place, work) {
    localStorage.setItem(this.prefix + place, JSON.stringify(work));
  }

  places() {
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(this.prefix));
    return keys.map((key) => key.slice(this.prefix.length));
  }

  countDrafts() {
    return this.places().filter((place) => this.read(place).draft).length;
  }

  // Every file repeats the earlier edits, so a file that was never graded loses nothing.
  saveAll() {
    const edits = [];
    for (const place of this.places()) {
      const { saved, draft } = this.read(place);
      if (draft) saved.push(draft);
      this.write(place, { saved, draft: null });
      edits.push(...saved.map((change) => change.edit));
    }
    return edits;
  }
}

// One answer's mark or comment: what the page came with, and what this marker made of it.
class Place {
  constructor(store, shown) {
    this.store = store;
    this.shown = shown;
  }

  get work() {
    return this.store.read(this.shown.place);
  }

  get draft() {
    return this.work.draft;
  }

  set draft(draft) {
    this.store.write(this.shown.place, { ...this.work, draft });
  }

  // A saved change holds until a page comes with other edits, which may have replaced it.
  get settled() {
    const last = this.work.saved.at(-1);
    return last && sameSet(last.showed, this.shown.ids) ? last.edit : this.shown;
  }

  get current() {
    return this.draft?.edit ?? this.settled;
  }

  get isOvertaken() {
    return this.draft !== null && !sameSet(this.draft.showed, this.shown.ids);
  }

  // What an edit saw is fixed here, so a draft cannot replace a mark that came after it.
  change(value, ticks = null) {
    const isAsBefore = value === this.settled.value && sameTicks(ticks, this.settled.ticks);
    if (isAsBefore || value === null) {
      this.draft = null;
      return;
    }
    const own = this.work.saved.map((change) => change.edit.id);
    const saw = [...new Set([...this.shown.ids, ...own])];
    const edit = { id: freshId(), place: this.shown.place, value, by: this.store.marker, saw, ticks };
    this.draft = { edit, showed: this.shown.ids };
  }
}
