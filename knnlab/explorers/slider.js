// A slider over a list of labels, a box in which to type one, and perhaps buttons that play them.
const PLAY_STEP = 200; // milliseconds
const NOTE_TIME = 8000; // milliseconds
const ICONS = { play: "M2 1v10l9-5z", pause: "M2 1h3v10H2zM7 1h3v10H7z", stop: "M1 1h10v10H1z" };

function icon(name) {
  return `<svg viewBox="0 0 12 12" aria-hidden="true"><path d="${ICONS[name]}"/></svg>`;
}

function addPlayButtons(el, range, moveTo) {
  el.insertAdjacentHTML(
    "beforeend",
    `<button title="Play or pause">${icon("play")}</button>
     <button title="Stop">${icon("stop")}</button>`,
  );
  const [play, stop] = el.querySelectorAll("button");
  const isAtEnd = () => range.value === range.max;
  let timer = null;

  function pause() {
    clearInterval(timer);
    timer = null;
    play.innerHTML = icon("play");
  }
  function step() {
    if (!isAtEnd()) moveTo(range.valueAsNumber + 1);
    if (isAtEnd()) pause();
  }
  play.onclick = () => {
    if (timer !== null) return pause();
    if (isAtEnd()) moveTo(0);
    timer = setInterval(step, PLAY_STEP);
    play.innerHTML = icon("pause");
  };
  stop.onclick = () => {
    pause();
    moveTo(0);
  };
  return pause;
}

function render({ model, el }) {
  el.classList.add("knnlab-slider");
  el.innerHTML = `<span></span><input type="range"><input type="text" spellcheck="false">
    <span role="alert"></span>`;
  const [name, range, box, note] = el.children;
  const link = paced(model, (last, next) => ("index" in last && "index" in next ? next : null));
  const labels = model.get("labels");
  const widest = Math.max(3, ...labels.map((label) => label.length));
  let isTyping = false;
  let noteTimer = null;
  range.max = labels.length - 1;

  function show(index, label) {
    range.value = index;
    range.setAttribute("aria-valuetext", label);
    if (isTyping) return;
    box.style.width = `${Math.max(widest, label.length) + 1}ch`;
    if (box.value === label) return;
    box.value = label;
    if (box.matches(":focus")) box.select(); // so that the next key still replaces the number
  }
  function showNote(text) {
    note.textContent = text;
    clearTimeout(noteTimer);
    noteTimer = setTimeout(() => (note.textContent = ""), NOTE_TIME);
  }
  function moveTo(index) {
    isTyping = false;
    showNote("");
    show(index, labels[index]);
    link.send({ index });
  }
  function sendTyped() {
    if (!isTyping) return;
    isTyping = false;
    showNote("");
    link.send({ typed: box.value });
  }
  function follow() {
    name.textContent = model.get("description");
    range.setAttribute("aria-label", name.textContent);
    box.setAttribute("aria-label", `Value of ${name.textContent}`);
    range.disabled = box.disabled = model.get("disabled");
    // While moves are under way, the kernel's value is older than the hand's.
    if (link.isIdle()) show(model.get("index"), model.get("label"));
  }

  const pause = model.get("playable") ? addPlayButtons(el, range, moveTo) : () => {};
  range.oninput = () => moveTo(range.valueAsNumber);
  box.onfocus = () => {
    pause(); // or the next step would replace what is typed
    box.select();
  };
  // In Safari, the click that gives the focus would also undo that selection.
  box.onmousedown = (event) => {
    if (box.matches(":focus")) return;
    event.preventDefault();
    box.focus();
  };
  box.oninput = () => (isTyping = true);
  box.onblur = sendTyped;
  box.onchange = () => {
    sendTyped();
    if (box.matches(":focus")) box.select();
  };
  model.on("msg:custom", (message) => showNote(message.note));
  for (const trait of ["answered", "index", "label", "description", "disabled"]) {
    model.on(`change:${trait}`, follow);
  }
  follow();
  return pause;
}

export default { render };
