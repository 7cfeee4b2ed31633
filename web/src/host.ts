// All that the game calls on the page. src/platform/browser/host.rs declares the same names.

export { download, nextArrival, pickFile, readFile } from "./files.js";
export { cancelJob, cores, jobAnswer, jobProgress, startJob } from "./jobs.js";
export { copyText, pastedText, setTyping } from "./keys.js";
export { announce, fail, onWake, query, setTitle, showAddress, started } from "./page.js";
export { leftCopies, ownCopy, read, soon, write } from "./storage.js";
