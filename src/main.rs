#[cfg(not(target_family = "wasm"))]
fn main() -> std::process::ExitCode {
    stormo::cli::main()
}

#[cfg(target_family = "wasm")]
fn main() {
    stormo::web_main();
}
