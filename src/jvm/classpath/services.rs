//! The providers that `ServiceLoader` can find.

use std::collections::BTreeMap;
use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::container::Container;
use super::{Resource, internal_name, limits};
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
    let mut size = 0u64;
    let mut count = |resource: &Resource, more: u64| {
        size = size.saturating_add(more);
        limits::check(resource.0.location(), "the size of all lists of providers", size, limits::LIST_SIZE)
    };
    for resource in resources {
        let Some(service) = resource.name().strip_prefix("META-INF/services/").filter(|name| !name.contains('/'))
        else {
            continue;
        };
        count(resource, resource.size())?;
        for provider in text::entries(&encoding_rs::UTF_8.decode(&resource.bytes()?).0).unique() {
            count(resource, service.len() as u64)?;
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
