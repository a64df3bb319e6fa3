//! The source keeps the order of modules that docs/architecture.md gives, and has no circle of imports.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

/// Small modules that any other may use.
const BASICS: [&str; 6] = ["Error", "error", "guard", "message", "task", "text"];

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

fn entries(folder: &Path) -> Vec<PathBuf> {
    std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect()
}

fn stem(path: &Path) -> String {
    path.file_stem().unwrap().to_str().unwrap().into()
}

/// A file's code, or that of all in a folder, without comments and tests.
fn code(path: &Path) -> String {
    if ["tests", "translations"].contains(&stem(path).as_str()) {
        return String::new();
    }
    if path.is_dir() {
        return entries(path).iter().map(|path| code(path)).collect();
    }
    let text = std::fs::read_to_string(path).unwrap();
    let before_tests = text.split("#[cfg(test)]\nmod tests {").next().unwrap().split("#[test]").next().unwrap();
    before_tests.lines().map(|line| line.split("//").next().unwrap().to_owned() + "\n").collect()
}

/// The first name of each path that follows `prefix`, with those in braces too.
fn names_after(prefix: &str, code: &str) -> BTreeSet<String> {
    let first_word = |text: &str| text.trim_start().chars().take_while(|c| c.is_alphanumeric() || *c == '_').collect();
    let mut names = BTreeSet::new();
    for rest in code.split(prefix).skip(1) {
        match rest.strip_prefix('{') {
            Some(list) => names.extend(list.split('}').next().unwrap().split(',').map(first_word)),
            None => _ = names.insert(first_word(rest)),
        }
    }
    names
}

#[test]
fn each_module_uses_only_those_above_it_in_the_table() {
    let page = std::fs::read_to_string(root().join("docs/architecture.md")).unwrap();
    let rows = page.lines().filter_map(|line| line.strip_prefix("| `")?.split_once("/` |"));
    let order: Vec<&str> = rows.map(|(module, _)| module).collect();
    for folder in entries(&root().join("src")).into_iter().filter(|path| path.is_dir()) {
        let name = stem(&folder);
        let place = order.iter().position(|module| *module == name).unwrap_or_else(|| panic!("{name} has no row"));
        for used in names_after("crate::", &code(&folder)) {
            let is_allowed = BASICS.contains(&used.as_str()) || order[..=place].contains(&used.as_str());
            assert!(is_allowed, "{name} uses {used}");
        }
    }
    for looker in ["render", "measure"] {
        assert!(!names_after("crate::", &code(&root().join("src").join(looker))).contains("sim"), "{looker}");
    }
}

/// For each child of a folder's module, the siblings that it uses, directly or by a name that the module exports.
fn sibling_imports(folder: &Path) -> BTreeMap<String, BTreeSet<String>> {
    let children: Vec<PathBuf> = entries(folder).into_iter().filter(|path| stem(path) != "mod").collect();
    let parent = code(&folder.join("mod.rs")).replace("use self::", "use ");
    let mut owners = BTreeMap::new();
    for child in children.iter().map(|path| stem(path)) {
        owners.extend(names_after(&format!("use {child}::"), &parent).into_iter().map(|name| (name, child.clone())));
        owners.insert(child.clone(), child);
    }
    let inside = folder.strip_prefix(root().join("src")).unwrap().to_str().unwrap().replace(['/', '\\'], "::");
    let siblings = |child: &PathBuf| {
        let own_file = if child.is_dir() { child.join("mod.rs") } else { child.clone() };
        let mut names = names_after("super::", &code(&own_file));
        names.extend(names_after(&format!("crate::{inside}::"), &code(child)));
        names.iter().filter_map(|name| owners.get(name).cloned()).filter(|owner| *owner != stem(child)).collect()
    };
    children.iter().map(|child| (stem(child), siblings(child))).collect()
}

#[test]
fn no_files_import_each_other_in_a_circle() {
    let mut folders = vec![root().join("src")];
    let (mut imports_seen, mut circles) = (0, Vec::new());
    while let Some(folder) = folders.pop() {
        folders.extend(entries(&folder).into_iter().filter(|path| path.is_dir()));
        if !folder.join("mod.rs").exists() {
            continue;
        }
        let mut left = sibling_imports(&folder);
        imports_seen += left.values().map(BTreeSet::len).sum::<usize>();
        // A file that imports none of those left, or that none of them imports, is in no circle.
        while let Some(free) = left.keys().find(|name| {
            left[*name].iter().all(|used| !left.contains_key(used)) || left.values().all(|uses| !uses.contains(*name))
        }) {
            left.remove(&free.clone());
        }
        if !left.is_empty() {
            circles.push((folder, left));
        }
    }
    assert!(imports_seen > 100 && circles.is_empty(), "{circles:?}");
}
