// The controls of the marking page. `knnlab grade` reads the file that is saved from it.

const find = (selector, within = document) => within.querySelector(selector);
const findAll = (selector, within = document) => [...within.querySelectorAll(selector)];
const MARKER = "knnlab marker";
let store, answers, groups;

// A mark as the record writes it, or null if the text is no mark.
function checkedMark(text, most) {
  const digits = text.trim().replace(",", ".");
  if (digits === "") return "";
  const isNumber = /^(\d+\.?\d*|\.\d+)$/.test(digits);
  return isNumber && Number(digits) <= most ? String(Number(Number(digits).toFixed(6))) : null;
}

function setRefusal(field, message) {
  field.setCustomValidity(message);
  find("[role=alert]", field.closest(".controls")).textContent = message;
}

// Text that is being typed, or that was refused, stays as it is.
function showValue(field, value) {
  if (field !== document.activeElement && field.validity.valid) field.value = value ?? "";
}

// Let a field change the mark or the comment of the answers that it serves.
function connect(field, kind, served, refresh) {
  let before = [];
  field.onfocus = () => (before = served().map((answer) => [answer, answer[kind].draft]));
  field.oninput = () => {
    // Start again at each key, so that 33 does not leave the 3 that was typed on the way.
    for (const [answer, draft] of before) answer[kind].draft = draft;
    const most = Number(field.closest("article").dataset.points);
    const value = kind === "mark" ? checkedMark(field.value, most) : field.value.trim();
    if (kind === "mark") {
      const refusal = `${field.value} is refused, and changes nothing. Enter a mark from 0 to ${most}.`;
      setRefusal(field, value === null ? refusal : "");
    }
    if (value !== null) for (const [answer] of before) answer.type(kind, value);
    refresh();
  };
}

class Answer {
  constructor(element) {
    const shown = JSON.parse(element.dataset.shown);
    const question = element.closest("article").dataset;
    this.element = element;
    this.automatic = shown.automatic;
    this.mark = new Place(store, shown.mark);
    this.comment = new Place(store, shown.comment);
    this.points = Number(question.points);
    this.rubric = JSON.parse(question.rubric);
    this.worth = JSON.parse(question.worth);
    this.boxes = findAll("[type=checkbox]", element);
    this.beforeTicking = null;
    this.listen();
  }

  get isVisible() {
    return !this.element.closest("[hidden]");
  }

  get needsPerson() {
    return this.automatic === null || this.mark.shown.value === null;
  }

  get isMarked() {
    const { value } = this.mark.current;
    return value !== null && (value !== "" || this.automatic !== null);
  }

  listen() {
    for (const kind of ["mark", "comment"]) {
      connect(find(`.${kind}`, this.element), kind, () => [this], () => this.refresh());
    }
    for (const box of this.boxes) box.onchange = () => this.tick();
    for (const button of findAll("[data-gives]", this.element)) {
      button.onclick = () => this.give(button.dataset.gives, JSON.parse(button.dataset.ticks ?? "null"));
    }
    find(".undo", this.element).onclick = () => this.undo();
    this.element.onkeydown = (event) => this.press(event);
  }

  type(kind, value) {
    const place = this[kind];
    const isStillDisputed = value === "" && place.settled.value === null;
    place.change(isStillDisputed ? null : value, value === "" ? null : place.current.ticks);
    if (kind === "mark") this.beforeTicking = null;
  }

  give(value, ticks) {
    this.mark.change(value, ticks);
    this.beforeTicking = null;
    this.acceptMark();
  }

  // Ticks that are put back as they were bring back the mark that went with them.
  tick() {
    const ticks = this.rubric.filter((_, line) => this.boxes[line].checked);
    this.beforeTicking ??= { ...this.mark.current, draft: this.mark.draft };
    if (sameTicks(ticks, this.beforeTicking.ticks)) {
      this.mark.draft = this.beforeTicking.draft;
    } else if (sameTicks(ticks, this.mark.shown.ticks)) {
      this.mark.change(this.mark.shown.value, this.mark.shown.ticks);
    } else {
      const earned = this.worth.filter((_, line) => this.boxes[line].checked).reduce((a, b) => a + b, 0);
      this.mark.change(String(Math.min(Number(earned.toFixed(2)), this.points)), ticks);
    }
    this.acceptMark();
  }

  undo() {
    this.mark.draft = this.comment.draft = this.beforeTicking = null;
    this.acceptMark();
  }

  acceptMark() {
    setRefusal(find(".mark", this.element), "");
    this.refresh();
  }

  press(event) {
    if (event.ctrlKey || event.metaKey || event.shiftKey || event.target.matches("button")) return;
    if (event.key === "Enter") {
      if (find(".mark", this.element).validity.valid) goOn(answers.indexOf(this));
    } else if (event.target.matches(".mark, .comment") || !/^\d$/.test(event.key)) return;
    else if (event.key === "0") this.give("0", this.rubric.length ? [] : null);
    else this.boxes[event.key - 1]?.click();
    event.preventDefault();
  }

  show() {
    const { value, ticks } = this.mark.current;
    showValue(find(".mark", this.element), value);
    showValue(find(".comment", this.element), this.comment.current.value);
    this.boxes.forEach((box, line) => (box.checked = ticks?.includes(this.rubric[line])));
    find(".undo", this.element).hidden = !this.mark.draft && !this.comment.draft;
    find(".overtaken", this.element).hidden = !this.mark.isOvertaken && !this.comment.isOvertaken;
    this.element.className = value ? "full" : "";
  }

  refresh() {
    this.show();
    groups.find((group) => group.members.includes(this))?.show();
    showProgress();
  }
}

// Wrong answers that are alike. A member with a mark or comment of its own keeps it.
class Group {
  constructor(element) {
    this.element = element;
    this.members = answers.filter((answer) => answer.element.parentElement === element.parentElement);
    for (const kind of ["mark", "comment"]) {
      connect(find(`.${kind}`, element), kind, () => this.served(kind), () => this.refresh());
    }
  }

  get visible() {
    return this.members.filter((member) => member.isVisible);
  }

  // The group's value is the one that most of its members have.
  shared(kind) {
    const values = this.visible.map((member) => member[kind].current.value);
    const isCommon = (value) => values.filter((other) => other === value).length > values.length / 2;
    return [...new Set(values)].find(isCommon) ?? "";
  }

  served(kind) {
    const follows = ["", this.shared(kind)];
    return this.visible.filter((member) => follows.includes(member[kind].current.value));
  }

  show() {
    for (const kind of ["mark", "comment"]) showValue(find(`.${kind}`, this.element), this.shared(kind));
    const apart = this.visible.length - this.served("mark").length;
    find("small", this.element).textContent = apart ? `${apart} marked apart` : "";
  }

  refresh() {
    for (const member of this.members) member.show();
    this.show();
    showProgress();
  }
}

function showProgress() {
  const wanted = answers.filter((answer) => answer.needsPerson && answer.isVisible);
  const parts = [`${wanted.filter((answer) => answer.isMarked).length} of ${wanted.length} marked.`];
  const drafts = store.countDrafts();
  const refused = findAll(".mark:invalid").length;
  if (drafts) parts.push(`Unsaved changes: ${drafts}.`);
  if (refused) parts.push(`Refused marks: ${refused}.`);
  find("[role=status]").textContent = parts.join(" ");
  if (drafts) find("#command").hidden = true;
}

function showAll() {
  for (const each of [...answers, ...groups]) each.show();
  showProgress();
}

const isWaiting = (answer) => answer.isVisible && !answer.isMarked;

function goOn(position) {
  const next = [...answers.slice(position + 1), ...answers].find(isWaiting)?.element;
  (next ?? find("#save")).focus({ preventScroll: true });
  next?.scrollIntoView({ block: "center" });
}

function narrow() {
  const question = find("#question").value;
  const section = find("#section").value;
  for (const article of findAll("article")) {
    article.hidden = question !== "" && article.dataset.column !== question;
  }
  for (const { element } of answers) {
    element.hidden = section !== "" && element.dataset.section !== section;
  }
  for (const details of findAll("details")) {
    const count = findAll("section:not([hidden])", details).length;
    find(".count", details).textContent = count;
    details.hidden = count === 0;
  }
  showAll();
}

function save() {
  const file = new Blob([JSON.stringify({ "knnlab marks": assignment, edits: store.saveAll() })]);
  const words = `${title}-marks-${store.marker}-${Date.now()}`;
  const name = `${words.replace(/[^\p{L}\p{N}-]+/gu, "_")}.json`;
  Object.assign(document.createElement("a"), { href: URL.createObjectURL(file), download: name }).click();
  for (const answer of answers) answer.beforeTicking = null;
  showAll();
  find("#command code").textContent = `knnlab grade ~/Downloads/${name} ${options}`;
  find("#command").hidden = false;
}

// The name belongs to the tab, since two markers may share a browser.
function askName() {
  const dialog = find("dialog");
  const field = find("input", dialog);
  field.value = localStorage.getItem(MARKER) ?? "";
  dialog.onclose = () => (field.value.trim() ? start(field.value.trim()) : dialog.showModal());
  dialog.showModal();
  field.select();
}

function start(marker) {
  sessionStorage.setItem(MARKER, marker);
  localStorage.setItem(MARKER, marker);
  store = new Store(marker);
  answers = findAll("section").map((element) => new Answer(element));
  groups = findAll(".for-all").map((element) => new Group(element));
  find("#marker").textContent = marker;
  find("#save").onclick = save;
  find("#question").onchange = find("#section").onchange = narrow;
  find("#leave").onclick = () => {
    sessionStorage.removeItem(MARKER);
    location.reload();
  };
  window.onstorage = showAll; // Another tab has changed something.
  narrow();
  goOn(-1);
}

if (sessionStorage.getItem(MARKER)) start(sessionStorage.getItem(MARKER));
else askName();
