/* The browser halves of the small controls in segdash/web/components.py. */
(function () {
  "use strict";
  const segdash = (window.segdash = window.segdash || {});
  const { createElement: h, useEffect, useRef, useState } = window.React;

  /* For listeners that outlive the render in which they were made. */
  segdash.useLatest = function (value) {
    const latest = useRef();
    latest.current = value;
    return latest;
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
