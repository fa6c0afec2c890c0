//! Where a graph comes from.

use calligraph::{Algorithm, Settings};
use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::arguments::AnalysisArguments;

#[derive(Clone, Copy)]
pub enum Analysis {
    Rules(&'static Algorithm),
}

impl Analysis {
    fn all() -> impl Iterator<Item = Self> {
        Algorithm::all().iter().map(Self::Rules)
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::all().find(|analysis| analysis.name() == name)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Rules(algorithm) => algorithm.name(),
        }
    }

    fn summary(self) -> &'static str {
        match self {
            Self::Rules(algorithm) => algorithm.summary(),
        }
    }

    pub fn parser() -> impl TypedValueParser<Value = Self> {
        PossibleValuesParser::new(Self::all().map(Self::name))
            .try_map(|name| Self::named(&name).ok_or("no such algorithm"))
    }

    pub fn help() -> String {
        let width = Self::all().map(|analysis| analysis.name().len()).max().unwrap_or(0);
        let line = |analysis: Self| format!("  {:width$}  {}\n", analysis.name(), analysis.summary());
        format!("Algorithms, from coarse to fine:\n{}", Self::all().map(line).collect::<String>())
    }
}

impl AnalysisArguments {
    pub fn settings(&self) -> Settings {
        let mut settings = Settings::default();
        settings.depth = self.depth.into();
        settings.memory_limit = self.max_memory.map(|megabytes| u64::from(megabytes) << 20);
        settings
    }
}
