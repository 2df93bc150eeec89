use std::process::ExitCode;

/// A build makes millions of small allocations on several threads, where this beats the system's allocator.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    relsite::run()
}
