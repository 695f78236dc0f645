const slides = [...document.querySelectorAll("section")];
const notes = document.getElementById("notes");
const FRAME_TIME = 220; // milliseconds, when a key plays a slider
let at = 0; // which slide is shown
let done = 0; // how many of its steps have been taken
let speaker = null;
let playing = null;
let swipe = null;

// A key takes one step: it shows what was waiting, or it plays a slider.
const stepsOf = (slide) => [...slide.querySelectorAll(".wait, .slider input")];

// Makes the text smaller until the slide holds it.
function fit(slide) {
  const body = slide.querySelector(".body");
  const overflows = (box) => box.scrollHeight > box.clientHeight + 1 || box.scrollWidth > box.clientWidth + 1;
  let size = parseFloat(getComputedStyle(body).fontSize);
  while (size > 2 && [...body.children].some(overflows)) {
    size -= 1;
    body.style.fontSize = `${size}px`;
  }
}

function setSlider(slider, value) {
  slider.value = value;
  const frames = slider.closest(".frames").querySelectorAll("figure");
  frames.forEach((frame, place) => frame.classList.toggle("now", place === Number(slider.value)));
}

function play(slider) {
  playing = setInterval(() => {
    setSlider(slider, Number(slider.value) + 1);
    if (slider.value === slider.max) clearInterval(playing);
  }, FRAME_TIME);
}

// Hides all that comes after the next mark to wait at, and puts each slider at its start or end.
function showSteps() {
  clearInterval(playing);
  const steps = stepsOf(slides[at]);
  const mark = steps.slice(done).find((step) => step.matches(".wait"));
  let isPast = false;
  for (const part of slides[at].querySelectorAll(".column > *, tr")) {
    isPast ||= part === mark;
    part.classList.toggle("waiting", isPast);
  }
  steps.forEach((step, place) => {
    if (step.matches("input")) setSlider(step, place < done ? step.max : 0);
  });
}

function show(place, isFinished = false) {
  at = Math.min(Math.max(place, 0), slides.length - 1);
  done = isFinished ? stepsOf(slides[at]).length : 0;
  history.replaceState(null, "", `#${at + 1}`);
  slides.forEach((slide, place) => slide.classList.toggle("current", place === at));
  showSteps();
  showNotes();
}

function showNotes() {
  notes.innerHTML = slides[at].querySelector("template").innerHTML || "This slide has no notes.";
  if (speaker && !speaker.closed) {
    speaker.document.body.style.font = "20px/1.5 system-ui, sans-serif";
    speaker.document.body.innerHTML = `<h3>Slide ${at + 1} of ${slides.length}</h3>${notes.innerHTML}`;
  }
}

function forward() {
  const step = stepsOf(slides[at])[done];
  if (!step) {
    if (at + 1 < slides.length) show(at + 1);
    return;
  }
  done += 1;
  showSteps();
  if (step.matches("input")) {
    setSlider(step, 0);
    play(step);
  }
}

function backward() {
  if (done > 0) {
    done -= 1;
    showSteps();
  } else if (at > 0) {
    show(at - 1, true);
  }
}

function onKey(event) {
  const isSliding = event.target.type === "range" && /^(Arrow(Left|Right)|Home|End)$/.test(event.key);
  if (isSliding || event.ctrlKey || event.metaKey || event.altKey) return;
  const key = event.key.toLowerCase();
  if (["arrowright", "arrowdown", "pagedown", " "].includes(key)) forward();
  else if (["arrowleft", "arrowup", "pageup"].includes(key)) backward();
  else if (key === "home") show(0);
  else if (key === "end") show(slides.length);
  else if (key === "n") notes.hidden = !notes.hidden;
  else if (key === "f") document.documentElement.requestFullscreen();
  else if (key === "s") {
    notes.hidden = true; // The class can see this screen.
    speaker?.close();
    speaker = window.open("", "_blank", "width=700,height=600");
    speaker?.addEventListener("keydown", onKey);
    showNotes();
  } else return;
  event.preventDefault();
}

// A slider that was moved by hand counts as played.
function onSlide({ target }) {
  clearInterval(playing);
  setSlider(target, target.value);
  if (stepsOf(slides[at])[done] === target) done += 1;
}

const showAddressed = () => show((parseInt(location.hash.slice(1)) || 1) - 1);
const resize = () => document.body.style.setProperty("--scale", Math.min(innerWidth / 1280, innerHeight / 720));
addEventListener("resize", resize);
addEventListener("hashchange", showAddressed);
addEventListener("keydown", onKey);
addEventListener("input", onSlide);
addEventListener("pagehide", () => speaker?.close()); // After a reload, it could not follow.
document.querySelector("main").addEventListener("click", ({ target }) => {
  if (!target.closest(".slider, details, button, input")) forward();
});
addEventListener("load", () => slides.forEach(fit));
addEventListener("pointerdown", (event) => {
  swipe = event.pointerType === "touch" && event.target.type !== "range" ? event.clientX : null;
});
addEventListener("pointerup", (event) => {
  // After the mouse has moved a slider, the arrow keys turn the slides again.
  if (event.target.type === "range") event.target.blur();
  if (swipe === null) return;
  if (event.clientX < swipe - 40) forward();
  if (event.clientX > swipe + 40) backward();
});
resize();
showAddressed();
