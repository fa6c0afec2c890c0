//! The providers that `ServiceLoader` can find.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::container::Container;
use super::{Resource, internal_name};
use crate::{Result, text};

type Services = BTreeMap<String, Vec<String>>;

/// Each service's providers: those that modules declare, then those in `META-INF/services`.
/// The latter are also returned by themselves.
pub(super) fn collect(
    containers: &[Arc<Container>],
    resources: &[Resource],
) -> Result<(Services, FxHashSet<(String, String)>)> {
    let modules = containers.iter().filter_map(|container| container.module.as_ref());
    let mut pairs: Vec<_> = modules.flat_map(|module| module.provides.iter().cloned()).collect();
    let from_modules = pairs.len();
    for resource in resources {
        let Some(service) = resource.name().strip_prefix("META-INF/services/").filter(|name| !name.contains('/'))
        else {
            continue;
        };
        for provider in text::entries(&String::from_utf8_lossy(&resource.bytes()?)) {
            pairs.push((internal_name(service), internal_name(provider)));
        }
    }
    let mut seen = FxHashSet::default();
    let mut services: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (service, provider) in pairs.iter().filter(|&pair| seen.insert(pair)) {
        services.entry(service.clone()).or_default().push(provider.clone());
    }
    Ok((services, pairs.drain(from_modules..).collect()))
}
