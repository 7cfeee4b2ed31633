#[cfg(not(target_family = "wasm"))]
fn main() -> std::process::ExitCode {
    qgrid::cli::main()
}

#[cfg(all(target_family = "wasm", feature = "gui"))]
fn main() {
    qgrid::ui::browser::run();
}

/// A worker only waits for jobs.
#[cfg(all(target_family = "wasm", not(feature = "gui")))]
fn main() {
    let _ = qgrid::worker::run_job;
}
