// Runs the game's jobs in workers, one job to a worker at a time.

import { wake } from "./page.js";
import type { Reply, Request } from "./worker.js";

/** A job that is called off may finish within this time, which spares starting its worker again. */
const GRACE_MS = 50;

interface Job {
  worker: Worker;
  done: number;
  outcome?: Uint8Array | string;
  ending?: ReturnType<typeof setTimeout>;
}

const jobs = new Map<number, Job>();
const idle: Worker[] = [];
let core: WebAssembly.Module;
let started = 0;

export function cores(): number {
  return navigator.hardwareConcurrency || 2;
}

function newWorker(): Worker {
  return new Worker(new URL("worker.js", import.meta.url), { type: "module" });
}

export async function prepareWorkers(): Promise<void> {
  const response = await fetch(new URL("core_bg.wasm", import.meta.url));
  core = await WebAssembly.compile(await response.arrayBuffer());
}

export function startJob(kind: string, bytes: Uint8Array): number {
  const id = ++started;
  const job: Job = { worker: idle.pop() ?? newWorker(), done: 0 };
  const finish = (outcome: Uint8Array | string): void => {
    clearTimeout(job.ending);
    job.outcome = outcome;
    // After a failure, its memory cannot be trusted.
    if (typeof outcome === "string") {
      job.worker.terminate();
    } else {
      idle.push(job.worker);
    }
    wake();
  };
  job.worker.onerror = (event): void => finish(event.message || "its worker could not start");
  job.worker.onmessage = ({ data }: MessageEvent<Reply>): void => {
    if (typeof data === "number") {
      job.done = data;
    } else {
      finish(data);
    }
  };
  jobs.set(id, job);
  // The bytes are a view of the game's own memory.
  const request: Request = { core, kind, job: bytes.slice() };
  job.worker.postMessage(request, [request.job.buffer]);
  return id;
}

export function jobAnswer(id: number): Uint8Array | undefined {
  const outcome = jobs.get(id)?.outcome;
  if (typeof outcome === "string") {
    throw outcome;
  }
  return outcome;
}

export function jobProgress(id: number): number {
  return jobs.get(id)?.done ?? 0;
}

/** Forgets a job, and ends its worker if it is still at work. Nothing else can interrupt one. */
export function cancelJob(id: number): void {
  const job = jobs.get(id);
  jobs.delete(id);
  if (job && job.outcome === undefined) {
    job.ending = setTimeout(() => {
      job.worker.onmessage = null;
      job.worker.terminate();
    }, GRACE_MS);
  }
}
