/* The browser half of `Markup` in segdash/web/components.py. */
(function () {
  "use strict";
  const segdash = (window.segdash = window.segdash || {});
  const { createElement: h, useEffect, useLayoutEffect, useRef, useState } = window.React;
  let events = 0;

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
    const latest = segdash.useLatest(props);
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
})();
