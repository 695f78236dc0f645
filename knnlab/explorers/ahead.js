// While a slider or a menu rests, the kernel draws the stops on both sides of it. A step to either
// then shows at once. The kernel still hears of that step, and its answer has the last word.
const REST = 100; // milliseconds without a new frame

function showStepsAhead(model, frame, show) {
  let ahead = null;
  let timer = null;

  function forget() {
    ahead = null;
    clearTimeout(timer);
  }
  function askAfterRest() {
    forget();
    timer = setTimeout(ask, REST);
  }
  function ask() {
    const control = document.activeElement;
    const all = [...frame.querySelectorAll(".knnlab-controls > *")];
    const position = all.findIndex((each) => each.contains(control));
    if (position < 0 || !control.matches(".noUi-handle, select")) return;
    ahead = { control, position, views: {} };
    model.send({ kind: "rest", position });
  }
  function moved(control, stop) {
    const view = control === ahead?.control && ahead.views[stop];
    forget();
    if (view) show(view);
  }

  model.on("change:frames", askAfterRest);
  model.on("msg:custom", ({ kind, position, views }) => {
    if (kind === "ahead" && position === ahead?.position) ahead.views = views;
  });
  frame.addEventListener("focusin", askAfterRest);
  frame.addEventListener("change", ({ target }) => moved(target, target.selectedIndex));
  new MutationObserver((changes) => {
    for (const { target, oldValue } of changes) {
      const stop = target.getAttribute("aria-valuenow");
      if (stop !== oldValue) moved(target, Number(stop));
    }
  }).observe(frame, { subtree: true, attributeFilter: ["aria-valuenow"], attributeOldValue: true });
}
