fn main() -> std::process::ExitCode {
    stormo::cli::main()
}
