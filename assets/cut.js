/* Moving the cut: the line, the slider and the arrow keys. */
(function () {
  "use strict";
  const segdash = (window.segdash = window.segdash || {});
  const { createElement: h, useEffect, useRef, useState } = window.React;
  const PATIENCE_MS = 2000;

  /* One request at a time, for the newest wish: Dash drops an answer that a later request has overtaken,
     so a steady drag would otherwise paint nothing until it stops. */
  const cut = { wanted: null, asked: null, timer: null, fresh: true, listeners: new Set() };

  function ask() {
    cut.asked = cut.wanted;
    segdash.go({ cut: cut.wanted }, { replace: !cut.fresh });
    cut.fresh = false;
    cut.timer = setTimeout(answered, PATIENCE_MS);
  }

  function answered() {
    clearTimeout(cut.timer);
    if (cut.asked !== cut.wanted) return ask();
    cut.wanted = cut.asked = null;
    cut.listeners.forEach((listener) => listener(null));
  }

  function want(level) {
    cut.wanted = level;
    cut.listeners.forEach((listener) => listener(level));
    if (cut.asked === null) ask();
  }

  /* A whole drag is one step for the Back button. */
  function beginGesture() {
    cut.fresh = true;
  }

  /* The level under the hand, ahead of the server's answer. */
  function useLevel(shown) {
    const [wanted, setWanted] = useState(null);
    useEffect(() => {
      cut.listeners.add(setWanted);
      return () => cut.listeners.delete(setWanted);
    }, []);
    return wanted ?? shown?.level;
  }

  segdash.CutLine = function ({ id, heights, cut: shown }) {
    const level = useLevel(shown);
    const frame = useRef();
    const [dragged, setDragged] = useState(null);
    if (!shown || !(level in heights)) return null;
    const levels = Object.keys(heights).map(Number);

    function drag(event) {
      const box = frame.current.getBoundingClientRect();
      const pointed = (box.bottom - event.clientY) / box.height;
      const height = Math.min(Math.max(pointed, heights[levels.at(-1)]), heights[levels[0]]);
      const distance = (k) => Math.abs(heights[k] - height);
      const nearest = levels.reduce((best, k) => (distance(k) < distance(best) ? k : best));
      setDragged(height);
      if (nearest !== level || (!shown.even && cut.wanted === null)) want(nearest);
    }

    const handle = {
      className: `cut-line ${dragged === null ? "" : "dragged"} ${shown.even ? "" : "uneven"}`,
      style: { bottom: `${100 * (dragged ?? heights[level])}%` },
      title: "Drag up or down to change the number of segments",
      onPointerDown(event) {
        event.preventDefault();
        event.currentTarget.setPointerCapture(event.pointerId);
        beginGesture();
      },
      onPointerMove: (event) => event.currentTarget.hasPointerCapture(event.pointerId) && drag(event),
      onLostPointerCapture: () => setDragged(null),
    };
    const grip = h("span", { className: "cut-grip" }, shown.even || dragged !== null ? `↕ ${level}` : "↕");
    return h("div", { id, ref: frame, className: "cut-frame", "aria-hidden": true }, h("div", handle, grip));
  };

  segdash.CutSlider = function ({ id, levels, cut: shown }) {
    const level = useLevel(shown);
    const position = Math.max(levels.indexOf(level), 0);
    useEffect(() => {
      if (cut.asked !== null) answered();
    }, [shown]);
    useEffect(() => {
      function step(event) {
        if (event.altKey || event.ctrlKey || event.metaKey) return;
        if (event.target.closest("input, textarea, select, .explore-details, #present-slide")) return;
        /* In a presentation, left and right turn the slides. */
        const sideways = document.querySelector(".present") ? {} : { ArrowLeft: -1, ArrowRight: 1 };
        const by = { ArrowUp: -1, ArrowDown: 1, ...sideways }[event.key];
        if (!by) return;
        event.preventDefault();
        const next = levels[(cut.wanted === null ? position : levels.indexOf(cut.wanted)) + by];
        beginGesture();
        if (next) want(next);
      }
      document.addEventListener("keydown", step);
      return () => document.removeEventListener("keydown", step);
    });
    if (!levels.length) return null;
    const first = levels[0];
    const span = levels.at(-1) - first + 1;
    const nearest = (value) => levels.reduce((best, k) => (Math.abs(k - value) < Math.abs(best - value) ? k : best));
    const tick = (k) => {
      const proposed = shown?.proposed.includes(k);
      return h(
        "span",
        {
          key: k,
          className: `${k === level ? "current" : ""} ${proposed ? "proposed" : ""}`,
          style: { left: `${(100 * (k - first + 0.5)) / span}%` },
          title: proposed ? "Proposed on the Validate page" : undefined,
          onClick() {
            beginGesture();
            want(k);
          },
        },
        k,
      );
    };
    return h(
      "div",
      { id, className: "cut-slider", style: { "--levels": span } },
      h("input", {
        type: "range",
        min: first,
        max: levels.at(-1),
        value: level ?? first,
        "aria-label": "Number of segments",
        onPointerDown: beginGesture,
        onKeyDown: beginGesture,
        onChange: (event) => want(nearest(Number(event.target.value))),
      }),
      h("div", { className: "cut-ticks", "aria-hidden": true }, levels.map(tick)),
    );
  };

  document.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && event.target.matches("[data-one-line]")) {
      event.preventDefault();
      event.target.blur();
    }
    const undoing = (event.ctrlKey || event.metaKey) && event.key.toLowerCase() === "z";
    if (undoing && !event.target.closest("input, textarea")) {
      document.querySelector(`[data-edit="${event.shiftKey ? "redo" : "undo"}"]`)?.click();
    }
  });
})();
