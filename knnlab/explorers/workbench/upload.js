// Sends the chosen file in pieces, and only its size if it is over the limit.
const PIECE = 1_000_000; // bytes

function render({ model, el }) {
  el.innerHTML = `<button class="jupyter-button mod-primary">Upload a file</button><input type="file" hidden>`;
  const [button, input] = el.children;
  button.onclick = () => input.click();
  input.onchange = async () => {
    const [file] = input.files;
    if (!file) return;
    const { name, size } = file;
    button.disabled = true;
    try {
      if (size > model.get("limit")) return model.send({ name, problem: "size" });
      const content = await file.arrayBuffer();
      for (let start = 0; start === 0 || start < size; start += PIECE) {
        model.send({ name, size, start }, undefined, [content.slice(start, start + PIECE)]);
      }
    } catch {
      model.send({ name, problem: "access" });
    } finally {
      input.value = ""; // so that the same file can be chosen again, once it is corrected
      button.disabled = false;
    }
  };
}

export default { render };
