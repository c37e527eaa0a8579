// Uses the report in a frame as a person would, and writes what it finds for the test to judge.
function drive(frame) {
  const all = selector => [...frame.document.querySelectorAll(selector)], one = selector => all(selector)[0];
  const lanes = () => all("details > .row:not([hidden])").length;
  const press = label => all("button").find(button => button.textContent === label).click();
  const mouse = (target, type, x) => target.dispatchEvent(new frame.MouseEvent(type, {bubbles: true, clientX: x, clientY: 300}));
  const type = text => Object.assign(one("input[type=search]"), {value: text}).dispatchEvent(new frame.Event("input"));
  const found = {
    verdict: one("h1").textContent, cause: one(".cause").textContent, sections: all("h2").map(h => h.textContent).join(),
    remedyEnds: Math.round(one(".cause").getBoundingClientRect().bottom), height: one("#wrapper").offsetHeight, lanes: lanes(),
    background: frame.getComputedStyle(frame.document.body).backgroundColor,
  };

  type("EXTRA-12");
  found.filtered = lanes();
  type("");
  one("input[type=checkbox]").click();
  found.troubled = lanes();
  one("input[type=checkbox]").click();

  const bar = all(".row").find(row => row.firstChild.textContent === "machine-config").querySelector(".working");
  const width = () => bar.getBoundingClientRect().width, whole = width();
  press("Zoom in");
  found.zoomed = width() / whole;
  press("Reset");
  const box = bar.getBoundingClientRect();
  mouse(bar, "mousedown", box.left);
  mouse(bar, "mouseup", box.right);
  found.dragged = width() / whole;
  press("Reset");
  found.reset = width() / whole;

  found.failing = all(".track .failing").map(element => element.closest(".row").firstChild.textContent).join();
  press("Show on the timeline");
  const [shade, failing] = [".bar.span", ".track .degraded"].map(selector => one(selector).getBoundingClientRect());
  found.located = shade.left < failing.left + 1 && shade.right > failing.right - 1 ? shade.width / one(".axis .track").clientWidth : 0;
  press("Reset");

  mouse(one(".track .degraded"), "mousemove", 600);
  found.tip = one(".tip:not([hidden])").textContent;

  // The least contrast, by WCAG's formula, of any kind of text against what is behind it.
  const luminance = colour => colour.match(/[\d.]+/g).slice(0, 3).map(c => ((c / 255 + 0.055) / 1.055) ** 2.4).reduce((sum, c, i) => sum + c * [0.2126, 0.7152, 0.0722][i], 0.05);
  const behind = element => (colour => colour.startsWith("rgba") ? behind(element.parentElement) : colour)(frame.getComputedStyle(element).backgroundColor);
  found.contrast = Math.min(...[".faint", ".result.fail", ".result.pass", ".cause h3", ".working i", ".drain i", ".reboot i", ".degraded i", ".tick"].map(one).map(element => {
    const [a, b] = [frame.getComputedStyle(element).color, behind(element)].map(luminance);
    return Math.max(a, b) / Math.min(a, b);
  }));

  Object.assign(found, {attacked: Boolean(window.attacked), images: all("img").length});
  document.getElementById("found").textContent = JSON.stringify(found);
}
