const marks = {fail: "\u2717", inconclusive: "?", warn: "!", pass: "\u2713", skip: "\u2013"};
const result = outcome => el("span.result." + outcome, marks[outcome] + " " + outcome.toUpperCase());
const checksWith = outcome => report.checks.filter(check => check.result === outcome);
const named = refs => refs.slice(0, 12).map(ref => (ref.namespace ? ref.namespace + "/" : "") + ref.name).join(", ") + (refs.length > 12 ? ` and ${refs.length - 12} more` : "");
const part = (title, ...body) => body[0] ? [el("h3", title), ...body] : [];

function verdict() {
  const hops = report.hops.map(hop => `${hop.from} \u2192 ${hop.to}`).join(", then ");
  const counts = Object.keys(marks).filter(outcome => checksWith(outcome).length).map(outcome => `${checksWith(outcome).length} ${outcome}`).join(", ");
  const when = report.snapshot ? `a snapshot of ${report.to.substr(0, 19).replace("T", " ")} UTC, so times are estimates`
    : `${report.from.substr(0, 19).replace("T", " ")} UTC, for ${duration((Date.parse(report.to) - began) / 1000)}`;
  const before = report.preflight;
  const title = before ? ["Preflight", before.cluster, [before.version, ...before.targets].filter(Boolean).join(" \u2192 ")].filter(Boolean).join(" \u00b7 ") : hops;
  root.append(el("h1", result(report.verdict), " ", title), el("p.faint", `State ${report.state} \u00b7 ${counts} \u00b7 ${when}`));
  if (report.verdict === "inconclusive") {
    const reasons = new Set([...report.missing.slice(-2), ...checksWith("inconclusive").map(check => check.message)]);
    root.append(el("div.cause.inconclusive", el("b", "Evidence is missing, so this is neither a pass nor a failure."), [...reasons].slice(0, 4).map(why => el("p", why))));
  }
}

// A remedy is advice, or a command and then a note in brackets. They are kept apart, so that the command can be copied.
function remedy(line) {
  const [, step, note] = line.match(/^(.*?)(?: {3}\((.*)\))?$/s);
  return el("li", el(/^(oc|kubectl|ssh|upgradecheck) /.test(step) ? "pre" : "div", step), note ? el("div.faint", note) : "");
}

function cause(c, index) {
  const failed = checksWith("fail").some(check => (check.causes || []).includes(index));
  const tags = [c.confidence, c.preexisting ? "older than the upgrade" : "", c.healed ? "has ended" : "", failed ? "" : "warning"].filter(Boolean);
  const link = l => el("li", el("details", el(l.statement.includes("\n") ? "summary.table" : "summary", l.statement), el("p.faint", l.evidence), el("pre", l.command)));
  return set(el("details.cause." + (failed ? "fail" : "warn"),
    el("summary", c.code + ": " + c.summary, tags.map(tag => el("span.tag", tag))),
    el("div.columns",
      el("div", part("How it follows", el("ol", c.chain.map(link))),
        report.lanes.length ? set(el("button.locate", "Show on the timeline"), {onclick: () => showSpan(report.spans[index])}) : "",
        part("Not in the evidence", c.missing ? el("pre", c.missing) : "")),
      el("div", part("What to try, least destructive first", el("ol", c.remedy.split("\n").map(remedy))),
        part("Victims, not causes", c.victims.length ? el("p", named(c.victims)) : ""),
        part("Also affected", c.affected.length ? el("p", named(c.affected)) : ""),
        part("ClusterVersion said", c.headline ? el("p.faint", c.headline) : "")))), {open: index === 0, id: "cause-" + index});
}

function timeSpent(hop) {
  const total = hop.criticalPath.reduce((sum, step) => sum + step.seconds, 0);
  const label = step => ({acknowledgement: "waiting for acceptance", between: "between operators, in all", command: "the upgrade command", settling: "settling"})[step.kind] || step.kind + " " + step.name;
  const row = step => {
    const share = el("div");
    share.style.width = step.seconds / total * 100 + "%";
    return el("tr", el("td", label(step)), el("td.number", duration(step.seconds)), el("td.number", Math.round(step.seconds / total * 100) + "%"), el("td.share", share));
  };
  return [el("p.faint", `${hop.from} \u2192 ${hop.to}: ${duration(total)} along the critical path, on which each step waited for the one before`), el("table", hop.criticalPath.map(row))];
}

function resume() {
  const {done, cordoned, remaining} = report.resume;
  const line = (label, nodes) => nodes.length ? el("p", el("b", label + " "), named(nodes.map(name => ({name})))) : "";
  root.append(el("h2", "Where to resume"), line("Resume at", remaining.slice(0, 1)), line("Done", done), line("Cordoned", cordoned), line("Not done", remaining));
}

function components() {
  const step = c => c.seconds === null ? "" : duration(c.seconds) + (c.unfinished ? ", not finished" : "");
  const row = c => el("tr", el("td", c.name), el("td", c.node), el("td", c.before), el("td", c.after), el("td.number", step(c)));
  const heading = el("tr", ["Component", "Node", "Before", "After"].map(title => el("th", title)), el("th.number", "Its step"));
  root.append(el("h2", "Components"), el("table.components", heading, report.components.map(row)));
}

function checks() {
  const row = check => el("tr", el("td", result(check.result)), el("td", check.name, el("div.message", check.message)), el("td.number", duration(check.seconds)));
  root.append(el("h2", "Checks"), el("table", ["fail", "inconclusive", "warn"].flatMap(checksWith).map(row)));
  for (const outcome of ["pass", "skip"].filter(outcome => checksWith(outcome).length)) {
    root.append(el("details", el("summary", result(outcome), " " + checksWith(outcome).length), el("table", checksWith(outcome).map(row))));
  }
}

function quarantine() {
  const fate = w => w.expired ? "expired" : w.matched ? `waived ${w.waived} of the ${w.matched} failed checks that it matches` : "matches nothing that failed";
  const row = w => el("tr", el("td", [w.check, w.cause, w.subject].filter(Boolean).join(", ")), el("td", "until " + w.expires), el("td", fate(w)), el("td", w.link));
  root.append(el("h2", "Quarantine"), el("table", report.quarantine.map(row)));
}

verdict();
root.append(...report.causes.map(cause));
if (report.resume) resume();
if (report.forecast) forecast();
if (report.lanes.length) timeline();
if (report.components) components();
const timed = report.hops.filter(hop => hop.criticalPath.length);
if (timed.length) root.append(el("h2", "Where the time went"), ...timed.flatMap(timeSpent));
checks();
if (report.quarantine) quarantine();
if (report.rerun) root.append(el("h2", "Play it again"), el("pre", report.rerun));
if (report.missing.length) root.append(el("h2", "Missing evidence"), el("ul", report.missing.map(entry => el("li", entry))));
