// Starts the page, and shows the view that the address names.

import { byId, closeSheet, icon, setState, write } from "./dom.js";
import { startEditor } from "./draw/editor.js";
import { goLive, on, state } from "./server.js";
import { startBackup } from "./views/backup.js";
import { startFamily } from "./views/family.js";
import { startLevels } from "./views/levels.js";
import { startPairing } from "./views/pair.js";
import { startToy } from "./views/toy.js";

const VIEWS = ["toy", "levels", "draw", "family"];
const scrolls = {}; // how far each view was scrolled when it was left
let view = null;

function showView() {
  const wanted = location.hash.slice(1);
  scrolls[view] = scrollY;
  view = VIEWS.includes(wanted) ? wanted : VIEWS[0];
  closeSheet();
  for (const name of VIEWS) byId(`${name}-view`).hidden = name !== view;
  for (const tab of byId("tabs").children) setState(tab, "current", tab.hash === `#${view}`);
  scrollTo(0, view === "levels" ? (scrolls.levels ?? 0) : 0);
  // The views with help fill a small screen with buttons, so there the notice lies over the help.
  (byId(`${view}-view`).querySelector(".help") ?? document.body).append(byId("notice"));
  showNotice();
}

function showNotice() {
  const { status, trouble, isLive } = state;
  const isDrawing = view === "draw";
  let words = "";
  if (trouble) words = trouble + (isDrawing ? " Your drawing is safe." : "");
  else if (isLive && !status) words = `The toy is stopped.${isDrawing ? " You can draw." : ""}`;
  else if (status?.awaits === "sensor") words = "The toy cannot feel its tilt. Check its wires.";
  else if (status?.awaits === "waking" && view === "toy") words = "The toy is asleep.";
  write("notice", words);
  byId("notice").hidden = !words || !byId("pair-view").hidden;
}

function start() {
  byId("too-old").remove();
  for (const each of document.querySelectorAll("[data-icon]"))
    each.prepend(icon(each.getAttribute("data-icon")));
  on("hello", () => {
    for (const startView of [startToy, startLevels, startEditor, startFamily, startBackup])
      startView();
    byId("tabs").hidden = false;
    addEventListener("hashchange", showView);
    showView();
  });
  on("status", showNotice);
  on("unpaired", () => (state.hello ? location.reload() : startPairing()));
  goLive();
}

// These came last of all that the page needs. An older browser is left with the words of #too-old.
if (window.HTMLDialogElement && Array.prototype.at && window.TextDecoderStream) start();
