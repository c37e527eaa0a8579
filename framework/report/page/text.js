const report = JSON.parse(document.getElementById("data").textContent);
const root = document.getElementById("report");

// Colour codes and characters that reorder text could make cluster text read as something else.
const plain = text => String(text).replace(/\x1b\[[0-?]*[ -\/]*[@-~]/g, "").replace(/[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g, "\ufffd");

// el("p.faint", ...children) makes an element. Strings become text nodes, never markup.
function el(name, ...children) {
  const [tag, ...classes] = name.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  element.append(...children.flat().filter(Boolean).map(child => child instanceof Node ? child : plain(child)));
  return element;
}

const set = Object.assign;

function duration(seconds) {
  const whole = Math.round(seconds), two = n => String(Math.floor(n)).padStart(2, "0");
  if (seconds < 1) return `${+seconds.toFixed(2)}s`;
  if (seconds < 59.95) return `${+seconds.toFixed(1)}s`;
  if (whole < 3600) return `${Math.floor(whole / 60)}m${two(whole % 60)}s`;
  return `${Math.floor(whole / 3600)}h${two(whole % 3600 / 60)}m`;
}

const began = Date.parse(report.from);
const clock = (seconds, digits = 8) => new Date(began + seconds * 1000).toISOString().substr(11, digits);
