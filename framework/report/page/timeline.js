// showSpan zooms to a cause's span and shades it. It is set once there is a timeline.
let showSpan;

function timeline() {
  const whole = Math.max((Date.parse(report.to) - began) / 1000, 1);
  const troubles = ["degraded", "unavailable", "outage", "unready", "refused", "false", "fault", "paused", "unseen"];
  const axis = el("div.track"), tip = set(el("div.tip"), {hidden: true}), selection = set(el("div.selection"), {hidden: true});
  const chart = el("div.chart", el("div.row.axis", el("div.name.faint", "UTC"), axis), selection);
  const shade = set(el("div.bar.span"), {hidden: true});
  const shadeRow = el("div.row.shade", el("div"), el("div.track", shade));
  const count = el("span.faint"), groups = new Map(), rows = [], bars = [];
  let start = 0, span = whole;

  const describe = bar => `${bar.kind} ${clock(bar.from, 12)} to ${bar.open ? "the end" : clock(bar.to, 12)} (${duration(bar.to - bar.from)})` + (bar.failing ? ", which fails a check" : "") + (bar.detail ? "\n" + bar.detail : "");

  function showTip(text, x, y) {
    const page = root.getBoundingClientRect();
    set(tip, {hidden: false, textContent: plain(text)}).style.left = "0";
    set(tip.style, {left: Math.max(0, Math.min(x - page.left + 12, page.width - tip.offsetWidth - 8)) + "px", top: y - page.top - tip.offsetHeight - 10 + "px"});
  }

  function addLane(lane) {
    const track = el("div.track"), row = set(el("div.row", set(el("div.name", lane.name), {title: plain(lane.name)}), track), {tabIndex: 0});
    for (const bar of lane.bars) {
      const element = el("div.bar." + bar.kind, el("i", `${bar.kind} ${duration(bar.to - bar.from)}${bar.open ? " \u25b8" : ""}`));
      element.classList.toggle("failing", Boolean(bar.failing));
      element.style.setProperty("--from", bar.from);
      element.style.setProperty("--to", bar.to);
      element.onmousemove = event => showTip(lane.name + "\n" + describe(bar), event.clientX, event.clientY);
      element.onmouseleave = () => tip.hidden = true;
      track.append(element);
      bars.push({element, ...bar});
    }
    if (lane.group === "Backends" && !lane.bars.length) track.append(el("div.name.faint", "no outage was seen"));
    if (lane.group === "Your checks" && !lane.bars.length) track.append(el("div.name.faint", "it held"));
    row.onfocus = () => {
      const box = track.getBoundingClientRect();
      if (row.matches(":focus-visible")) showTip([lane.name, ...lane.bars.slice(0, 8).map(describe)].join("\n"), box.left, box.top);
    };
    row.onblur = () => tip.hidden = true;
    if (!groups.has(lane.group)) {
      groups.set(lane.group, set(el("details", el("summary", lane.group)), {open: true}));
      chart.append(groups.get(lane.group));
    }
    groups.get(lane.group).append(row);
    const text = [lane.group, lane.name, ...lane.bars.map(bar => bar.kind + " " + (bar.detail || ""))].join(" ").toLowerCase();
    rows.push({row, text, troubled: lane.bars.some(bar => troubles.includes(bar.kind) || (bar.open ? bar.kind !== "lease" && bar.kind !== "queued" : false))});
  }

  function view(newStart, newSpan) {
    span = Math.min(Math.max(newSpan, 0.5), whole);
    start = Math.min(Math.max(newStart, 0), whole - span);
    chart.style.setProperty("--start", start);
    chart.style.setProperty("--span", span);
    for (const bar of bars) bar.element.hidden = bar.to < start || bar.from > start + span;
    const most = Math.max(2, (axis.clientWidth || 900) / 100);
    const step = [0.1, 0.2, 0.5, 1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 21600, 86400].find(s => span / s <= most) || span / most;
    const offset = began / 1000 % step;
    axis.replaceChildren();
    for (let at = Math.ceil((start + offset) / step) * step - offset; at < start + span; at += step) {
      const day = step >= 21600 ? new Date(began + at * 1000).toISOString().substr(5, 5) + " " + clock(at + 0.001, 5) : "";
      const tick = el("div.tick", day || clock(at + 0.001, step < 1 ? 10 : 8));
      tick.style.left = (at - start) / span * 100 + "%";
      axis.append(tick);
    }
  }

  const zoom = (factor, at = start + span / 2) => view(at - (at - start) * factor, span * factor);
  function timeAt(event) {
    const box = axis.getBoundingClientRect();
    return start + Math.min(Math.max((event.clientX - box.left) / box.width, 0), 1) * span;
  }

  chart.addEventListener("wheel", event => {
    if (!event.ctrlKey) return;
    event.preventDefault();
    zoom(event.deltaY < 0 ? 0.8 : 1.25, timeAt(event));
  }, {passive: false});
  chart.onmousedown = down => {
    if (down.button !== 0 || !down.target.closest(".track")) return;
    const left = chart.getBoundingClientRect().left;
    document.onmousemove = move => set(set(selection, {hidden: false}).style, {
      left: Math.min(down.clientX, move.clientX) - left + "px", width: Math.abs(move.clientX - down.clientX) + "px", height: chart.scrollHeight + "px",
    });
    document.onmouseup = up => {
      document.onmousemove = document.onmouseup = null;
      selection.hidden = true;
      if (Math.abs(up.clientX - down.clientX) > 4) view(Math.min(timeAt(down), timeAt(up)), Math.abs(timeAt(up) - timeAt(down)));
    };
  };

  const search = set(el("input"), {type: "search", placeholder: "Filter lanes", ariaLabel: "Filter lanes", oninput: filter});
  const onlyTrouble = set(el("input"), {type: "checkbox", onchange: filter});
  function filter() {
    const words = search.value.toLowerCase().split(/\s+/);
    for (const {row, text, troubled} of rows) row.hidden = (onlyTrouble.checked ? !troubled : false) || !words.every(word => text.includes(word));
    for (const group of groups.values()) group.hidden = !group.querySelector(".row:not([hidden])");
    count.textContent = `${rows.filter(r => !r.row.hidden).length} of ${rows.length} lanes. Drag to zoom.`;
  }

  report.lanes.forEach(addLane);
  chart.append(shadeRow);
  showSpan = ({from, to}) => {
    const margin = Math.max((to - from) / 4, 1);
    shade.style.setProperty("--from", from);
    shade.style.setProperty("--to", to);
    shade.hidden = false;
    shadeRow.style.height = chart.scrollHeight + "px";
    view(from - margin, to - from + 2 * margin);
    chart.scrollIntoView({block: "nearest"});
  };
  const button = (label, onclick) => set(el("button", label), {onclick});
  root.append(el("h2", "Timeline"), el("div.tools",
    search, el("label", onlyTrouble, " only trouble"), button("Zoom in", () => zoom(0.5)), button("Zoom out", () => zoom(2)),
    button("Earlier", () => view(start - span / 2, span)), button("Later", () => view(start + span / 2, span)), button("Reset", () => view(0, whole)), count,
  ), el("div.legend", [...new Set(bars.map(bar => bar.kind))].map(kind => el("span", el("div.bar." + kind), kind)),
    bars.some(bar => bar.failing) ? el("span", el("div.bar.failing"), "fails a check") : ""), chart, tip);
  filter();
  view(0, whole);
  window.addEventListener("resize", () => view(start, span));
}
