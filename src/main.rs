//! The `calligraph` command.

mod cli;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    // By default mimalloc copies a table that grows, and holds on to the old one for seconds. Sizes are in KiB.
    mimalloc::option_set(mimalloc::sys::mi_option_remap_threshold, 256);
    mimalloc::option_set(mimalloc::sys::mi_option_arena_purge_immediate_size, 512);
    cli::main()
}
