// The ink that the kernel has not drawn yet. With it, a stroke follows the hand with no delay.
// Places are shares of the picture's width and height, from its lower left corner.
function wetInk() {
  const clamp = (value, low, high) => Math.min(high, Math.max(low, value));
  let tip = null;
  let lines = [];
  return {
    add(kind, places, [low, high]) {
      for (const place of places) {
        const next = place.map((share, axis) => clamp(share, low[axis], high[axis]));
        if (kind === "press") tip = next; // A press leaves a dot.
        lines.push([tip, next]);
        tip = next;
      }
    },
    dry: () => (lines = []),
    draw(svg, { size: [width, height], pen }) {
      if (!lines.length) return;
      const inPixels = ([across, up]) => `${across * width} ${(1 - up) * height}`;
      const path = lines.map(([from, to]) => `M ${inPixels(from)} L ${inPixels(to)}`).join(" ");
      svg.insertAdjacentHTML("beforeend", `<path d="${path}" stroke-width="${pen}"/>`);
    },
  };
}
