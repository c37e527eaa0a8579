function forecast() {
  const {seconds, basis, nodes, partial} = report.forecast;
  const first = Math.min(...nodes.map(node => node.startSeconds), seconds);
  const last = Math.max(...nodes.map(node => node.startSeconds + node.seconds), first + 1);
  const legend = {drain: "drains", degraded: "takes something down, or may not drain", refused: "is blocked"};

  function kindOf(node) {
    if (!node.drains) return "refused";
    return node.cause !== null || node.takesDown ? "degraded" : "drain";
  }

  function noteOf(node) {
    if (node.skipped) return "not drained: " + node.skipped;
    if (node.cause !== null) return report.causes[node.cause].code + ": " + named([report.causes[node.cause].subject]);
    return node.takesDown ? "takes down " + named(node.takesDown) : "";
  }

  function row(node) {
    const bar = el("div.bar." + kindOf(node), el("i", duration(node.seconds)));
    bar.style.setProperty("--from", node.startSeconds);
    bar.style.setProperty("--to", node.startSeconds + node.seconds);
    bar.title = `${node.pods} pods; it starts after ${duration(node.startSeconds)}`;
    const note = set(el(node.cause === null ? "div.name.faint" : "button.name", noteOf(node)), {title: plain(noteOf(node))});
    if (node.cause !== null) note.onclick = () => set(document.getElementById("cause-" + node.cause), {open: true}).scrollIntoView();
    return el("div.row", set(el("div.name", node.name), {title: plain(node.name)}), el("div.track", node.skipped ? "" : bar), note);
  }

  const pools = [...new Set(nodes.map(node => node.pool))];
  const chart = el("div.chart.forecast", pools.map(pool =>
    set(el("details", el("summary", pool ? "Pool " + pool : "Nodes"), nodes.filter(node => node.pool === pool).map(row)), {open: true})));
  chart.style.setProperty("--start", first);
  chart.style.setProperty("--span", last - first);
  root.append(el("h2", "Forecast"),
    el("p", el("b", `Book ${duration(Math.ceil(seconds / 300) * 300)}.`), partial ? " This is of the pods and PDBs that were collected, and no others." : ""),
    el("ul.faint", basis.map(sentence => el("li", sentence))),
    el("div.legend", Object.entries(legend).map(([kind, meaning]) => el("span", el("div.bar." + kind), meaning))), chart);
}
