/* The browser half of `Chart` in segdash/web/components.py. */
(function () {
  "use strict";
  const segdash = (window.segdash = window.segdash || {});
  const { createElement: h, useEffect, useLayoutEffect, useMemo, useRef } = window.React;
  const NEAR_PIXELS = 100;
  let events = 0;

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

  function nearWindow(plot) {
    const { top, bottom } = plot.getBoundingClientRect();
    return top <= window.innerHeight + NEAR_PIXELS && bottom >= -NEAR_PIXELS;
  }

  /* Drawing is most of a page's work, so it waits until a chart is in view, and until something has changed. */
  function draw(plot, latest, printing) {
    const { figure, config, content } = latest.current;
    if (!figure || !plot.isConnected || !plot.clientWidth || !(printing || nearWindow(plot))) return;
    const size = { width: plot.clientWidth, height: figure.layout.height || plot.clientHeight };
    const wanted = `${size.width} ${size.height} ${content}`;
    if (plot.drawn === wanted) return;
    plot.drawn = wanted;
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
    /* Taken before plotly writes into the figure. */
    const content = useMemo(() => JSON.stringify(props.figure), [props.figure]);
    const latest = segdash.useLatest({ ...props, content });
    const redraw = (event) => {
      const element = plot.current;
      if (!element) return;
      if (window.Plotly) draw(element, latest, event?.type === "beforeprint");
      else loadPlotly().then(() => draw(element, latest));
    };
    useLayoutEffect(redraw, [props.figure]);
    useEffect(() => {
      const element = plot.current;
      const near = { rootMargin: `${NEAR_PIXELS}px` };
      const observers = [new ResizeObserver(redraw), new IntersectionObserver(redraw, near)];
      for (const observer of observers) observer.observe(element);
      window.addEventListener("beforeprint", redraw);
      return () => {
        for (const observer of observers) observer.disconnect();
        window.removeEventListener("beforeprint", redraw);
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
})();
