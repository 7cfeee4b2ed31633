fn main() -> std::process::ExitCode {
    qgrid::cli::main()
}
