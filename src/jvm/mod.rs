//! The front end for JVM programs.

pub mod classpath;
