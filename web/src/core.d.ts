// The core's module, which wasm-bindgen writes.
export function initSync(options: { module: WebAssembly.Module }): unknown;
export function run_job(kind: string, job: Uint8Array, report: (done: number) => void): Uint8Array;
