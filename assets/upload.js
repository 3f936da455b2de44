/* The browser half of segdash/web/upload.py. */
(function () {
  "use strict";
  const segdash = (window.segdash = window.segdash || {});
  const { createElement: h, useEffect, useRef, useState } = window.React;

  /* A file dropped beside a zone would replace the dashboard in this tab. */
  for (const type of ["dragover", "drop"]) {
    window.addEventListener(type, (event) => event.dataTransfer?.types.includes("Files") && event.preventDefault());
  }

  function refusal(request, tooLarge) {
    if (request.status === 413) return tooLarge;
    const ours = request.getResponseHeader("Content-Type")?.startsWith("text/plain");
    return ours ? request.responseText : "The upload was interrupted. Check the connection and try again.";
  }

  segdash.Upload = function ({ id, className, url, title, hint, accept, limit, tooLarge, setProps }) {
    const [sending, setSending] = useState(null);
    const [error, setError] = useState("");
    const [over, setOver] = useState(false);
    const current = useRef();
    useEffect(() => () => current.current?.abort(), []);

    function send(files) {
      if (!files.length) return;
      const [file] = files;
      current.current?.abort();
      if (files.length > 1) return setError("Drop one file at a time.");
      if (file.size > limit) return setError(tooLarge);
      setError("");
      setSending({ name: file.name, done: 0 });
      /* fetch cannot report the progress of an upload. */
      const request = (current.current = new XMLHttpRequest());
      request.upload.onprogress = ({ loaded, total }) => setSending({ name: file.name, done: loaded / (total || 1) });
      request.onabort = () => (request.cancelled = true);
      request.onloadend = () => {
        setSending(null);
        if (request.status === 200) setProps({ received: JSON.parse(request.responseText) });
        else if (!request.cancelled) setError(refusal(request, tooLarge));
      };
      request.open("PUT", `${url}?name=${encodeURIComponent(file.name)}`);
      request.send(file);
    }

    const choose = ({ target }) => {
      send([...target.files]);
      target.value = "";
    };
    const drop = (event) => {
      setOver(false);
      send([...event.dataTransfer.files]);
    };
    return h(
      "div",
      { id, className: `upload ${className || ""}` },
      h(
        "label",
        { className: `upload-zone ${over ? "is-over" : ""}`, onDrop: drop, onDragOver: () => setOver(true), onDragLeave: () => setOver(false) },
        h("input", { type: "file", accept: accept || undefined, className: "visually-hidden", onChange: choose }),
        h("strong", null, title),
        hint && h("span", { className: "hint" }, hint),
      ),
      sending &&
        h(
          "div",
          { className: "job-panel" },
          h(
            "div",
            { className: "job-status" },
            h("progress", { value: sending.done, max: 1, "aria-label": "Upload" }),
            h("span", { role: "status" }, `Uploading ${sending.name} · ${Math.round(100 * sending.done)}%`),
          ),
          h("button", { className: "button", onClick: () => current.current.abort() }, "Cancel"),
        ),
      error && h("div", { className: "notice error", role: "alert" }, error),
    );
  };
})();
