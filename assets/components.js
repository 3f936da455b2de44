/* The browser halves of segdash/web/components.py. */
(function () {
  "use strict";
  const segdash = (window.segdash = window.segdash || {});
  const { createElement: h, useEffect, useLayoutEffect, useRef, useState } = window.React;
  let events = 0;

  function useLatest(value) {
    const latest = useRef();
    latest.current = value;
    return latest;
  }

  function eventOf(element) {
    return element.matches("form") ? "submit" : element.matches("input, select, textarea") ? "change" : "click";
  }

  function report(event, setProps) {
    const element = event.target.closest("[data-action], [data-go], [data-edit]");
    if (!element || eventOf(element) !== event.type) return;
    if (event.type === "submit") event.preventDefault();
    if (element.dataset.confirm && !window.confirm(element.dataset.confirm)) return;
    if (element.dataset.go) {
      const query = JSON.parse(element.dataset.go);
      return segdash.go(element.name ? { ...query, [element.name]: element.value } : query);
    }
    let value = element.type === "checkbox" ? element.checked : element.value;
    if (event.type === "submit") value = Object.fromEntries(new FormData(element));
    const detail = { ...element.dataset, value, was: element.defaultValue, event: ++events };
    /* What was sent is no longer a draft, so the next HTML may replace it. */
    if (event.type === "change" && "defaultValue" in element) element.defaultValue = element.value;
    if (element.dataset.edit) segdash.edit(detail);
    else setProps({ action: detail });
  }

  /* Swaps the HTML, and leaves open menus and the keyboard, with any half-typed text, as they were. */
  function replaceHtml(root, html) {
    const active = root.contains(document.activeElement) ? document.activeElement : null;
    const typing = active?.matches("input[type=text], textarea");
    const draft = typing && active.value !== active.defaultValue ? active.value : null;
    const selection = typing ? [active.selectionStart, active.selectionEnd] : null;
    const opened = [...root.querySelectorAll("details[open][data-key]")];
    const heirOf = (old) => old?.dataset.key && root.querySelector(`[data-key="${CSS.escape(old.dataset.key)}"]`);
    root.swapping = true;
    root.innerHTML = html;
    root.swapping = false;
    for (const details of opened) heirOf(details)?.setAttribute("open", "");
    root.dispatchEvent(new Event("segdash:markup", { bubbles: true }));
    const heir = heirOf(active);
    if (!heir) return;
    heir.focus({ preventScroll: true });
    if (draft !== null) {
      /* The draft was made against the old text, which is what a conflict is judged by. */
      heir.defaultValue = active.defaultValue;
      heir.value = draft;
      heir.restored = true;
    }
    if (selection) heir.setSelectionRange(...selection);
  }

  segdash.Markup = function (props) {
    const root = useRef();
    const latest = useLatest(props);
    /* A swap between the press and the release of a click would swallow the click. */
    const [pressed, setPressed] = useState(false);
    const shown = useRef();
    if (!pressed) shown.current = props.html || "";
    const html = shown.current;
    const press = (event) => {
      /* An open list keeps the release to itself. */
      if (event.button || event.target.closest("select")) return;
      setPressed(true);
      const done = new AbortController();
      const release = () => {
        done.abort();
        setTimeout(setPressed, 0, false);
      };
      for (const type of ["pointerup", "pointercancel", "blur"]) window.addEventListener(type, release, done);
    };
    useLayoutEffect(() => replaceHtml(root.current, html), [html]);
    useLayoutEffect(() => {
      for (const old of root.current.querySelectorAll("[data-branch].is-focus")) old.classList.remove("is-focus");
      if (!Number.isInteger(props.highlight)) return;
      for (const cell of root.current.querySelectorAll(`[data-branch="${props.highlight}"]`)) {
        cell.classList.add("is-focus");
      }
    }, [html, props.highlight]);
    useEffect(() => {
      const element = root.current;
      const listen = (event) => element.swapping || report(event, latest.current.setProps);
      for (const type of ["click", "change", "submit"]) element.addEventListener(type, listen);
      /* A browser reports no change for a draft that was put back by script. */
      const flush = ({ target, type, key }) => {
        const leaving = type === "focusout" || (key === "Enter" && target.type === "text");
        if (leaving && target.restored && target.value !== target.defaultValue) {
          target.dispatchEvent(new Event("change", { bubbles: true }));
        }
      };
      for (const type of ["focusout", "keyup"]) element.addEventListener(type, flush);
      element.addEventListener("pointerdown", press);
      /* A refused edit changes no HTML, so its field is put back here. */
      const revert = () => element.querySelector("[data-edit]") && replaceHtml(element, shown.current);
      window.addEventListener("segdash:refused", revert);
      return () => window.removeEventListener("segdash:refused", revert);
    }, []);
    return h("div", { ref: root, id: typeof props.id === "string" ? props.id : undefined, className: props.className });
  };

  let plotlyLoading;
  function loadPlotly() {
    plotlyLoading ??= new Promise((resolve) => {
      if (window.Plotly) return resolve();
      const script = Object.assign(document.createElement("script"), { src: window._dashPlotlyJSURL });
      script.onload = resolve;
      document.head.append(script);
    });
    return plotlyLoading;
  }
  /* It is large, so it loads while the analyst is still choosing a file. */
  window.addEventListener("load", () => setTimeout(loadPlotly, 300));

  function draw(plot, latest) {
    const { figure, config } = latest.current;
    if (!figure || !plot.isConnected || !plot.clientWidth) return;
    const size = { width: plot.clientWidth, height: figure.layout.height || plot.clientHeight };
    plot.drawnSize = `${plot.clientWidth} ${plot.clientHeight}`;
    window.Plotly.react(plot, figure.data, { ...figure.layout, ...size }, config);
    if (plot.listening) return;
    plot.listening = true;
    plot.on("plotly_click", ({ points }) => {
      const plain = points.map(({ curveNumber, pointNumber, x, y, customdata }) => ({
        curveNumber, pointNumber, x, y, customdata,
      }));
      latest.current.setProps({ clickData: { points: plain, event: ++events } });
    });
  }

  segdash.Chart = function (props) {
    const plot = useRef();
    const latest = useLatest(props);
    const redraw = () => {
      const element = plot.current;
      if (window.Plotly) draw(element, latest);
      else loadPlotly().then(() => draw(element, latest));
    };
    useLayoutEffect(redraw, [props.figure]);
    useEffect(() => {
      const element = plot.current;
      const observer = new ResizeObserver(() => {
        if (plot.current && element.drawnSize !== `${element.clientWidth} ${element.clientHeight}`) redraw();
      });
      observer.observe(element);
      return () => {
        observer.disconnect();
        window.Plotly?.purge(element);
      };
    }, []);
    const download = (format) => {
      const { clientWidth: width, clientHeight: height } = plot.current;
      const scale = format === "png" ? 2 : 1;
      window.Plotly.downloadImage(plot.current, { format, filename: props.title, width, height, scale });
    };
    const button = (format) =>
      h(
        "button",
        { type: "button", onClick: () => download(format), "aria-label": `${format.toUpperCase()} of ${props.title}` },
        format.toUpperCase(),
      );
    return h(
      "figure",
      {
        id: typeof props.id === "string" ? props.id : undefined,
        className: `chart ${props.className || ""}`,
        hidden: !props.figure,
      },
      h("div", {
        ref: plot,
        className: "chart-plot",
        role: "img",
        "aria-label": props.title,
        style: { height: props.figure?.layout.height },
      }),
      h("div", { className: "chart-downloads" }, button("png"), button("svg")),
    );
  };

  segdash.Select = function ({ id, label, options, value, disabled, setProps }) {
    const several = Array.isArray(value);
    const open = several ? [["", "Add…"], ...options.filter(([key]) => !value.includes(key))] : options;
    const tag = ([key, text]) => {
      const onClick = () => setProps({ value: value.filter((other) => other !== key) });
      return h("button", { key, disabled, onClick, className: "button small", title: "Remove" }, `${text} ×`);
    };
    const list = {
      id: typeof id === "string" ? id : undefined,
      className: "input",
      "aria-label": label,
      disabled,
      value: several ? "" : value,
      onChange: ({ target }) => setProps({ value: several ? [...value, target.value] : target.value }),
    };
    return h(
      "div",
      { className: "row select" },
      h("select", list, open.map(([key, text]) => h("option", { key, value: key }, text))),
      several && options.filter(([key]) => value.includes(key)).map(tag),
    );
  };

  segdash.Toast = function ({ message }) {
    const [dismissed, dismiss] = useState(null);
    useEffect(() => {
      if (message && message.tone !== "info") window.dispatchEvent(new Event("segdash:refused"));
      const timer = setTimeout(() => dismiss(message), message?.tone === "info" ? 4000 : 12000);
      return () => clearTimeout(timer);
    }, [message]);
    const shown = message && message !== dismissed;
    return h(
      "div",
      { id: "toast", role: "status" },
      shown &&
        h(
          "div",
          { className: `notice ${message.tone}` },
          message.text,
          h("button", { className: "button quiet", onClick: () => dismiss(message) }, "Close"),
        ),
    );
  };
})();
