const READABLE = {{ readable }};
const GAP = 12; // pixels that stay free around a step
const LEAST_SHARE = 0.2; // of the window's height, which a picture keeps even above a very long step

// Shows an explorer's recorded frames. Each slider carries out one of the lesson's steps.
function play(explorer, recording) {
  const sliders = explorer.querySelectorAll("input[data-step]");
  const show = ([picture, ...words]) => {
    for (const image of explorer.querySelectorAll(".view img, dialog img")) {
      image.src = recording.pictures[picture];
    }
    write(explorer.querySelector("[aria-live]"), words);
  };
  for (const slider of sliders) {
    const step = Number(slider.dataset.step);
    const move = () => {
      show(recording.steps[step][slider.value]);
      // Each step starts where the one before it ends.
      for (const other of sliders) {
        if (other !== slider) other.value = Number(other.dataset.step) < step ? other.max : 0;
      }
    };
    slider.addEventListener("input", move);
    slider.addEventListener("pointerdown", move);
    slider.addEventListener("keyup", () => {
      // The Tab key can reach a slider that is behind the picture, or far from it.
      slider.closest(".step").scrollIntoView({ block: "nearest" });
      explorer.querySelector(".moving").scrollIntoView({ block: "nearest" });
    });
  }
  show(recording.first);
}

function write(caption, [settings, sentence]) {
  caption.querySelector("b").textContent = settings;
  caption.querySelector("span").textContent = sentence;
}

// Unseen copies of all captions give the caption one height, so no slider moves under the finger.
function reserveCaptions(explorer, recording) {
  const caption = explorer.querySelector("[aria-live]");
  for (const [, ...words] of recording.steps.flat()) {
    const copy = caption.cloneNode(true);
    copy.removeAttribute("aria-live");
    write(copy, words);
    caption.parentElement.append(copy);
  }
}

// The picture gets the room that its caption and the tallest step under it leave in the window.
function fit(explorer) {
  const figure = explorer.querySelector(".moving");
  const isBeside = getComputedStyle(explorer).display === "grid";
  const stepHeights = [...explorer.querySelectorAll(".step")].map((step) => step.offsetHeight);
  const under = figure.querySelector("figcaption").offsetHeight + (isBeside ? 0 : Math.max(0, ...stepHeights));
  const height = document.documentElement.clientHeight;
  const room = Math.max(height - under - GAP, LEAST_SHARE * height);
  const scaleOf = ({ dataset }) => Math.min(1, figure.clientWidth / dataset.width, room / dataset.height);
  const views = [...figure.querySelectorAll(".view")];
  const best = views.find((view) => scaleOf(view) >= READABLE)
    ?? views.reduce((one, other) => (scaleOf(other) > scaleOf(one) ? other : one));
  for (const view of views) view.hidden = view !== best;
  figure.classList.toggle("small", scaleOf(best) < READABLE);
  explorer.style.setProperty("--scale", scaleOf(best));
  explorer.style.setProperty("--covered", `${isBeside ? 0 : figure.offsetHeight}px`);
}

for (const explorer of document.querySelectorAll(".explorer")) {
  const recording = JSON.parse(explorer.querySelector("script").textContent);
  play(explorer, recording);
  reserveCaptions(explorer, recording);
  fit(explorer);
  addEventListener("resize", () => fit(explorer));
  explorer.querySelector("figcaption button").addEventListener("click", () => {
    explorer.querySelector("dialog").showModal();
  });
}

// Says so where a table or a formula is wider than the page.
const watcher = new ResizeObserver((entries) => {
  for (const { target } of entries) {
    target.parentElement.classList.toggle("scrolls", target.scrollWidth > target.clientWidth + 2);
  }
});
for (const wide of document.querySelectorAll(".wide > *")) watcher.observe(wide);
