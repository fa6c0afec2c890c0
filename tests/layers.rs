//! Holds the imports of `src/` to the layers that `docs/architecture.md` lists.

use std::path::Path;

use proc_macro2::{TokenStream, TokenTree};

/// Every path in `tokens`, after `prefix`. A `use` with braces has one for each leaf.
fn paths(tokens: TokenStream, prefix: &[String]) -> Vec<Vec<String>> {
    let (mut found, mut colons) = (Vec::<Vec<String>>::new(), 0);
    for token in tokens {
        match (&token, found.last_mut().filter(|_| colons == 2)) {
            (TokenTree::Ident(name), Some(path)) => path.push(name.to_string()),
            (TokenTree::Ident(name), None) => found.push([prefix, &[name.to_string()]].concat()),
            (TokenTree::Group(group), path) => {
                let prefix = path.map(std::mem::take).unwrap_or_default();
                found.extend(paths(group.stream(), &prefix));
            }
            _ => {}
        }
        colons = if matches!(token, TokenTree::Punct(mark) if mark.as_char() == ':') { colons + 1 } else { 0 };
    }
    found
}

/// The paths in a file, but for those of its tests.
fn paths_in(file: &Path) -> Vec<Vec<String>> {
    let text = std::fs::read_to_string(file).unwrap();
    paths(text.split("\nmod tests {").next().unwrap().parse().unwrap(), &[])
}

fn parts(path: &Path) -> Vec<String> {
    path.iter().map(|part| part.to_str().unwrap().to_owned()).collect()
}

/// The imports in `folder` that do not lead to an earlier one of its `layers`. Its own file is called `mod`.
fn strays(folder: &Path, layers: &str) -> Vec<String> {
    let rank = |module: &str| layers.split('<').position(|layer| layer.split_whitespace().any(|it| it == module));
    let (home, own_file) = (parts(folder), folder.join(if folder == "src" { "lib.rs" } else { "mod.rs" }));
    let mut exports = paths_in(&own_file);
    exports.retain(|path| path.len() > 1 && rank(&path[0]).is_some());
    let source = |name: &str| match exports.iter().find(|path| path.last().unwrap() == name) {
        _ if rank(name).is_some() => name.to_owned(),
        Some(path) => path[0].clone(),
        None => "mod".to_owned(),
    };

    let mut strays = Vec::new();
    for file in walkdir::WalkDir::new(folder).into_iter().map(|entry| entry.unwrap().into_path()) {
        let mut module = parts(&file.with_extension(""));
        let is_exempt = file == own_file || module.iter().any(|part| ["tests", "cli", "main"].contains(&&**part));
        if is_exempt || file.extension().is_none_or(|extension| extension != "rs") {
            continue;
        }
        module.pop_if(|last| last == "mod");
        let from = &module[home.len()];
        assert!(rank(from).is_some(), "{} is in no layer", file.display());
        for path in paths_in(&file) {
            let supers = path.iter().take_while(|part| *part == "super").count();
            let whole = match path.first().map(String::as_str) {
                Some("crate") => [&module[..1], &path[1..]].concat(),
                _ => [&module[..module.len() - supers], &path[supers..]].concat(),
            };
            let to = whole.strip_prefix(&home[..]).and_then(<[_]>::first).map(|name| source(name));
            if to.is_some_and(|to| to != *from && rank(&to).is_none_or(|to| Some(to) >= rank(from))) {
                strays.push(format!("{}: {}", file.display(), path.join("::")));
            }
        }
    }
    strays
}

#[test]
fn imports_run_one_way() {
    let page = include_str!("../docs/architecture.md");
    let lists: Vec<_> = page.lines().filter(|line| line.starts_with("    src") && line.contains(" < ")).collect();
    assert_eq!(lists.len(), 3);
    for (folder, layers) in lists.iter().filter_map(|list| list.trim().split_once(' ')) {
        let (folder, backwards) = (Path::new(folder), layers.rsplit('<').collect::<Vec<_>>().join("<"));
        assert_eq!(strays(folder, layers), [""; 0]);
        assert!(strays(folder, &backwards).len() > 50, "the imports of {} are not seen", folder.display());
    }
}
