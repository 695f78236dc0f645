// A picture and its caption. Reports the pointer and the keys, and asks for a sharp picture at rest.
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
const SILENCE = "No answer yet. Wait for the running cell, or run this cell again.";
const REST = 300; // milliseconds without a new frame
const MARGIN = 24; // pixels beyond a star that is scrolled into view

function merge(last, next) {
  if (last.kind !== next.kind) return;
  if (next.kind === "drag") {
    return { ...next, passed: [...last.passed, [last.x, last.y], ...next.passed] };
  }
  if (next.kind === "nudge") return { ...next, x: last.x + next.x, y: last.y + next.y };
}

function initialize({ model }) {
  let timer = null;
  function askAfterRest() {
    clearTimeout(timer);
    const rest = { kind: "rest", frames: model.get("frames") };
    if (!model.get("sharp")) timer = setTimeout(() => model.send(rest), REST);
  }
  model.on("change:frames", askAfterRest);
  askAfterRest();
  return () => clearTimeout(timer);
}

// Each part is a window on its own copy of the picture. Most pictures are a single part.
// Parts shrink while they are readable. Then they go below one another, and at last they scroll.
function layOut(picture, { size, parts, readable }) {
  parts.forEach(([left, top, width, height], position) => {
    const part = picture.children[position];
    const percent = (length, of) => `${(100 * length) / of}%`;
    Object.assign(part.style, {
      flex: `${width} 0 ${readable * width}px`,
      maxWidth: `${width}px`,
      aspectRatio: `${width} / ${height}`,
    });
    for (const layer of part.children) {
      Object.assign(layer.style, {
        left: percent(-left, width),
        top: percent(-top, height),
        width: percent(size[0], width),
        height: percent(size[1], height),
      });
    }
  });
}

// Scrolls sideways if this share of the image's width is out of view.
function reveal(picture, image, across) {
  const [pane, box] = [picture.getBoundingClientRect(), image.getBoundingClientRect()];
  const x = box.left + across * box.width;
  if (x < pane.left) picture.scrollLeft -= pane.left - x + MARGIN;
  if (x > pane.right) picture.scrollLeft += x - pane.right + MARGIN;
}

function listen(image, panelAt, report) {
  function placeOf({ clientX, clientY }) {
    const box = image.getBoundingClientRect();
    return [(clientX - box.left) / box.width, (box.bottom - clientY) / box.height];
  }
  image.tabIndex = 0;
  // A finger drags in a panel that takes the pointer. Anywhere else, it scrolls.
  function holdStill(event) {
    if (panelAt(placeOf(event.changedTouches[0]))) event.preventDefault();
  }
  image.addEventListener("touchstart", holdStill, { passive: false });
  image.onpointerdown = (event) => {
    if (event.button !== 0 || !event.isPrimary) return;
    image.setPointerCapture(event.pointerId);
    report("press", placeOf(event));
  };
  image.onpointermove = (event) => {
    if (!event.isPrimary || !image.hasPointerCapture(event.pointerId)) return;
    // A busy browser reports several moves as one. It lists them only on a secure page.
    const joined = event.getCoalescedEvents?.() ?? [];
    report("drag", placeOf(event), joined.slice(0, -1).map(placeOf));
  };
  image.onkeydown = (event) => {
    const arrow = ARROWS[event.key];
    const isPlain = !event.ctrlKey && !event.metaKey && !event.shiftKey;
    if (arrow) report("nudge", arrow.map((step) => step * (event.shiftKey ? 5 : 1)));
    else if (event.key === "Enter" && isPlain) report("enter", [0, 0]);
    else return;
    event.preventDefault();
    event.stopPropagation();
  };
}

function render({ model, el }) {
  const part = `<div class="knnlab-part"><img alt="" draggable="false" decoding="sync"></div>`;
  const parts = part.repeat(model.get("geometry").parts.length);
  el.innerHTML = `<div class="knnlab-picture">${parts}</div><p role="status"></p>`;
  el.classList.add("knnlab-screen");
  const [picture, caption] = el.children;
  const images = [...el.querySelectorAll("img")];
  images[0].insertAdjacentHTML("afterend", `<svg aria-hidden="true"></svg>`);
  const link = paced(model, merge);
  const ink = wetInk();
  let panel = null; // the one in which the pointer went down
  let hand = null; // until the kernel has caught up with it
  let silence = null;

  function showHand() {
    if (link.isIdle() && images[0].complete) {
      hand = null;
      ink.dry();
    }
    const stars = hand || !model.get("sharp") ? model.get("stars") : [];
    drawStars(images[0].nextSibling, model.get("geometry").size, stars, hand);
    ink.draw(images[0].nextSibling, model.get("geometry"));
  }
  function showCaption() {
    // A screen reader would read a caption again that is written again.
    if (caption.textContent !== model.get("caption")) caption.textContent = model.get("caption");
    caption.classList.toggle("knnlab-failed", model.get("failed"));
  }
  function showFrame() {
    for (const image of images) image.src = model.get("picture");
    images[0].alt = model.get("alt");
    showCaption();
  }
  function panelAt(place) {
    return model.get("geometry").panels.find(({ reach }) => isInside(place, reach));
  }
  function report(kind, place, passed = []) {
    link.send({ kind, x: place[0], y: place[1], passed });
    silence ??= setTimeout(() => (caption.textContent = SILENCE), PATIENCE);
    if (kind === "press") panel = panelAt(place);
    hand = panel && ["press", "drag"].includes(kind) ? { place, from: panel.box } : null;
    if (!hand) return;
    if (model.get("geometry").pen) ink.add(kind, [...passed, place], panel.box);
    showHand();
    reveal(picture, images[0], place[0]);
  }

  if (model.get("geometry").panels.length) listen(images[0], panelAt, report);
  images[0].onload = showHand;
  model.on("change:frames", showFrame);
  model.on("change:stars", () => {
    const [star] = model.get("stars");
    if (star && !hand) reveal(picture, images[0], star.place[0]);
  });
  model.on("change:geometry", () => layOut(picture, model.get("geometry")));
  model.on("change:answered", () => {
    clearTimeout(silence);
    silence = null;
    showCaption();
  });
  layOut(picture, model.get("geometry"));
  showFrame();
  const watcher = new ResizeObserver(() => {
    const isCut = picture.scrollWidth > picture.clientWidth + 1;
    picture.classList.toggle("knnlab-cut", isCut);
    picture.tabIndex = isCut ? 0 : -1; // so that the arrow keys can scroll it
  });
  watcher.observe(picture);
  return () => watcher.disconnect();
}

export default { initialize, render };
