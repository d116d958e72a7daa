// The browser's half of a lab: it shows the frames that canvas.py sends, and reports what the
// reader does. A place is [x, y], as shares of the picture's width and height from bottom left.

const REACH = 16; // how near a point, in CSS pixels, a press must be to pick it up
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
const HELP = {
  one: "Drag the point, or move it with the arrow keys.",
  many: "Drag a point. Keys: Space picks one, and the arrows move it.",
  editable: "Drag a point; double-click to add or remove. Keys: Space picks, arrows move, + and Delete.",
};

function append(parent, tag, name) {
  const child = parent.appendChild(document.createElement(tag));
  child.className = `tubekit-${name}`;
  return child;
}

function render({ model, el }) {
  const stage = append(el, "div", "stage");
  const picture = append(stage, "img", "picture");
  const ring = append(stage, "div", "ring");
  const error = append(el, "div", "error");
  const readout = append(el, "div", "readout");
  const help = append(el, "div", "help");
  el.classList.add("tex2jax_ignore", "mathjax_ignore"); // a $ in a column's name is no formula
  error.role = "alert";
  readout.ariaLive = "polite";
  picture.draggable = false;

  let handles = [];
  let selected = -1;
  let dragging = false;
  let inFlight = false;
  const waiting = [];

  // One event is in flight at a time, and a newer move replaces one that is still waiting.
  // So a slow kernel skips positions, and never works through a backlog.
  function send(event) {
    const last = waiting.at(-1);
    if (event.kind === "move" && last?.kind === "move" && last.index === event.index) waiting.pop();
    waiting.push(event);
    if (!inFlight) sendNext();
  }

  function sendNext() {
    inFlight = waiting.length > 0;
    if (inFlight) model.send(waiting.shift());
    else readHandles();
  }

  function readHandles() {
    const bytes = model.get("handles");
    handles = Array.from({ length: bytes.byteLength / 8 }, (_, i) => [
      bytes.getFloat32(8 * i, true),
      bytes.getFloat32(8 * i + 4, true),
    ]);
    select(Math.min(selected, handles.length - 1));
  }

  function select(index) {
    selected = index;
    ring.hidden = index < 0;
    if (index < 0) return;
    ring.style.left = `${100 * handles[index][0]}%`;
    ring.style.bottom = `${100 * handles[index][1]}%`;
  }

  function move(place) {
    handles[selected] = place.map((share) => Math.min(Math.max(share, 0), 1));
    select(selected);
    send({ kind: "move", index: selected, place: handles[selected] });
  }

  function add(place) {
    if (!model.get("editable")) return;
    select(handles.push(place) - 1);
    send({ kind: "add", place });
  }

  function remove(index) {
    if (model.get("editable")) send({ kind: "remove", index });
  }

  function placeOf(event) {
    const box = picture.getBoundingClientRect();
    return [(event.clientX - box.left) / box.width, (box.bottom - event.clientY) / box.height];
  }

  function handleAt([x, y]) {
    if (handles.length === 1) return 0; // a lone point comes to wherever you press
    const distances = handles.map(([u, v]) =>
      Math.hypot((u - x) * picture.width, (v - y) * picture.height),
    );
    const nearest = Math.min(...distances);
    return nearest <= REACH ? distances.indexOf(nearest) : -1;
  }

  function selectNeighbour(step) {
    const order = [...handles.keys()].sort((a, b) => handles[a][0] - handles[b][0]);
    const next = selected < 0 ? Math.min(step, 0) : order.indexOf(selected) + step;
    select(order.at(next % order.length));
  }

  function onKey(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const [x, y] = handles[Math.max(selected, 0)];
    if (event.key === " ") {
      selectNeighbour(event.shiftKey ? -1 : 1);
    } else if (event.key in ARROWS) {
      const step = event.shiftKey ? 0.05 : 0.005;
      select(Math.max(selected, 0));
      move([x + step * ARROWS[event.key][0], y + step * ARROWS[event.key][1]]);
    } else if (event.key === "+") {
      add([x + 0.02, y + 0.02]);
    } else if (event.key === "Delete" || event.key === "Backspace") {
      if (selected >= 0) remove(selected);
    } else {
      return;
    }
    event.preventDefault();
    event.stopPropagation();
  }

  function listen() {
    stage.tabIndex = 0;
    stage.role = "application";
    stage.dataset.lmSuppressShortcuts = "true"; // or JupyterLab takes the arrow keys
    stage.onkeydown = onKey;
    stage.onmousedown = (event) => {
      // Left alone, JupyterLab would move the focus to the cell.
      event.preventDefault();
      event.stopPropagation();
    };
    stage.onpointerdown = (event) => {
      if (event.button !== 0) return;
      stage.focus({ preventScroll: true });
      select(handleAt(placeOf(event)));
      dragging = selected >= 0;
      stage.setPointerCapture(event.pointerId);
      if (handles.length === 1) move(placeOf(event));
    };
    stage.onpointermove = (event) => {
      if (dragging) move(placeOf(event));
      else stage.style.cursor = handleAt(placeOf(event)) < 0 ? "" : "grab";
    };
    stage.onlostpointercapture = () => (dragging = false);
    stage.ondblclick = (event) => {
      const index = handleAt(placeOf(event));
      if (index < 0) add(placeOf(event));
      else remove(index);
    };
    help.textContent = HELP[model.get("editable") ? "editable" : handles.length > 1 ? "many" : "one"];
    stage.ariaLabel = `${model.get("title")}. ${help.textContent}`;
  }

  function showFrame() {
    const stamp = model.get("stamp");
    URL.revokeObjectURL(picture.src);
    // Answer once the frame is painted, since any message makes JupyterLab redraw its status.
    const shown = () => model.send({ kind: "shown", stamp, screen: devicePixelRatio });
    picture.onload = () => requestAnimationFrame(() => setTimeout(shown));
    picture.src = URL.createObjectURL(new Blob([model.get("frame")], { type: "image/jpeg" }));
    picture.alt = `${model.get("title")}. ${model.get("readout")}`;
    readout.textContent = model.get("readout");
    if (!inFlight) readHandles();
  }

  function showError() {
    error.textContent = model.get("error");
  }

  model.on("change:stamp", showFrame);
  model.on("change:error", showError);
  model.on("msg:custom", sendNext);
  showFrame();
  showError();
  if (handles.length > 0) listen();
  return () => URL.revokeObjectURL(picture.src);
}

export default { render };
