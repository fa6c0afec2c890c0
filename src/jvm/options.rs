//! What a caller says about a JVM program.

use std::path::PathBuf;

use super::classpath::Locations;

/// Which JVM program to analyse, and from where.
#[derive(Debug, Clone, Default)]
pub struct Options {
    /// Where its parts are, and its main class.
    pub locations: Locations,
    /// Globs over the methods at which it starts. With these, `main` is an entry point only if it is named.
    pub entries: Vec<String>,
    /// Whether it starts at every method of its public API, called by unknown clients.
    pub library: bool,
    /// Globs over further methods that run, or their exact names.
    pub keep: Vec<String>,
    /// Tables of models to read after the shipped ones.
    pub models: Vec<PathBuf>,
}
