// A worker: it loads the core alone, and does each job that it is sent.

import { initSync, run_job } from "./core.js";

export interface Request {
  core: WebAssembly.Module;
  kind: string;
  job: Uint8Array;
}

/** The episodes done so far, the answer, or the cause of failure. */
export type Reply = number | Uint8Array | string;

const BETWEEN_REPORTS_MS = 50;

self.onmessage = ({ data }: MessageEvent<Request>): void => {
  let reported = performance.now();
  const report = (done: number): void => {
    if (performance.now() - reported > BETWEEN_REPORTS_MS) {
      reported = performance.now();
      postMessage(done);
    }
  };
  try {
    initSync({ module: data.core });
    const answer = run_job(data.kind, data.job, report);
    postMessage(answer, { transfer: [answer.buffer] });
  } catch (error) {
    postMessage(error instanceof Error ? `qgrid has a fault, or ran out of memory (${error.message})` : String(error));
  }
};
