//! Shows on a terminal that a long run is alive.

use std::sync::Arc;
use std::time::{Duration, Instant};

use calligraph::Settings;
use indicatif::ProgressBar;

/// A run that ends sooner shows nothing.
const QUIET: Duration = Duration::from_millis(700);

/// Runs `analyse` with `settings` that report progress, and clears the report afterwards.
pub fn with_progress<T>(name: &'static str, mut settings: Settings, analyse: impl FnOnce(&Settings) -> T) -> T {
    let (spinner, start) = (ProgressBar::new_spinner(), Instant::now());
    let shown = spinner.clone();
    settings.progress = Some(Arc::new(move |bodies| {
        if start.elapsed() > QUIET {
            shown.set_message(format!("{name}: {bodies} methods after {} s", start.elapsed().as_secs()));
            shown.tick();
        }
    }));
    let result = analyse(&settings);
    spinner.finish_and_clear();
    result
}
