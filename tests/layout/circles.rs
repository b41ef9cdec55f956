//! The files of a crate have an order. It goes by the paths that a file names, outside its tests.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

/// The words of a path, from the crate's root.
type Name = Vec<String>;

#[derive(Default)]
struct Module {
    named: Vec<Name>,
    /// What it offers with `pub use`, by the last word. `None` comes from another crate.
    offered: BTreeMap<String, Option<Name>>,
}

/// Each crate's `lib.rs` and `main.rs`.
fn roots(folder: &Path) -> Vec<PathBuf> {
    let visit = |path: PathBuf| match path.is_dir() {
        true => roots(&path),
        false => {
            Vec::from_iter((path.ends_with("lib.rs") || path.ends_with("main.rs")).then_some(path))
        }
    };
    folder.read_dir().unwrap().flat_map(|entry| visit(entry.unwrap().path())).collect()
}

/// Words, `::` and single marks.
fn tokens(text: &str) -> Vec<String> {
    let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap().lines();
    let spaced = |c: char| match c.is_alphanumeric() || "_:".contains(c) {
        true => c.to_string(),
        false => format!(" {c} "),
    };
    let spaced: String = code
        .flat_map(|line| line.split("//").next().unwrap().chars().chain([' ']))
        .map(spaced)
        .collect();
    spaced.replace("::", " :: ").split_whitespace().map(str::to_owned).collect()
}

/// Takes one path, or a tree of them such as `a::{b, c::d}`, off the front.
fn take_paths(rest: &mut &[String], mut path: Name) -> Vec<Name> {
    let first = rest.split_off_first().unwrap();
    if first == "{" {
        let mut paths = Vec::new();
        while rest[0] != "}" {
            paths.extend(take_paths(rest, path.clone()));
            *rest = &rest[rest.iter().position(|it| it == "," || it == "}").unwrap()..];
            *rest = &rest[usize::from(rest[0] == ",")..];
        }
        *rest = &rest[1..];
        return paths;
    }
    path.push(first.clone());
    if rest.first().is_none_or(|it| it != "::") {
        return vec![path];
    }
    *rest = &rest[1..];
    take_paths(rest, path)
}

/// Reads a module, and those that it declares.
fn read_module(
    text: &str,
    here: &[String],
    file: &impl Fn(&[String]) -> String,
) -> BTreeMap<Name, Module> {
    let (tokens, mut module, mut all) = (tokens(text), Module::default(), BTreeMap::new());
    let declared =
        tokens.windows(3).filter(|it| it[0] == "mod" && it[1] != "tests" && it[2] == ";");
    let children: Vec<&String> = declared.map(|it| &it[1]).collect();
    let from_root = |path: &Name| {
        let ups = path.iter().take_while(|word| *word == "super").count();
        match path[0].as_str() {
            "crate" => Some(path[1..].to_vec()),
            "self" => Some([here, &path[1..]].concat()),
            _ if ups == 0 && !children.contains(&&path[0]) => None,
            _ => Some([&here[..here.len().saturating_sub(ups)], &path[ups..]].concat()),
        }
    };
    for at in (1..tokens.len()).filter(|&at| tokens[at] == "::") {
        // The inner parts of a tree are taken with its first word.
        let start = tokens[..at].iter().rposition(|it| it == "use" || it == ";");
        let is_use = start.is_some_and(|start| tokens[start] == "use" && tokens[start + 1] != "<");
        if (at > 1 && tokens[at - 2] == "::") || (is_use && start != Some(at - 2)) {
            continue;
        }
        let is_offered = is_use && at > 2 && ["pub", ")"].contains(&tokens[at - 3].as_str());
        for path in take_paths(&mut &tokens[at - 1..], Vec::new()) {
            module.named.extend(from_root(&path));
            module
                .offered
                .extend(is_offered.then(|| (path[path.len() - 1].clone(), from_root(&path))));
        }
    }
    for child in children {
        let name = [here, std::slice::from_ref(child)].concat();
        all.extend(read_module(&file(&name), &name, file));
    }
    all.insert(here.to_vec(), module);
    all
}

/// The module that defines something, past any that only offer it.
fn home<'a>(modules: &'a BTreeMap<Name, Module>, name: &[String]) -> Option<&'a Name> {
    let (found, module) =
        (0..=name.len()).rev().find_map(|it| modules.get_key_value(&name[..it]))?;
    match name.get(found.len()).and_then(|word| module.offered.get(word)) {
        Some(origin) => home(modules, origin.as_ref()?),
        None => Some(found),
    }
}

/// The modules that come back to themselves by their imports. `file` gives a module's text.
fn in_circles(root: &str, file: impl Fn(&[String]) -> String) -> Vec<String> {
    let modules = read_module(root, &[], &file);
    let imports = |name: &Name| {
        let homes = modules[name].named.iter().filter_map(|it| home(&modules, it));
        Vec::from_iter(homes.filter(|home| *home != name))
    };
    let comes_back = |start: &&Name| {
        let (mut reached, mut open) = (BTreeSet::new(), imports(start));
        while let Some(next) = open.pop() {
            open.extend(reached.insert(next).then(|| imports(next)).into_iter().flatten());
        }
        reached.contains(start)
    };
    modules.keys().filter(comes_back).map(|name| format!("::{}", name.join("::"))).collect()
}

#[test]
fn no_files_of_a_crate_import_each_other_in_a_circle() {
    let roots = roots(&Path::new(env!("CARGO_MANIFEST_DIR")).join("crates"));
    assert!(roots.len() > 20, "{roots:?}");
    let fault = |root: &PathBuf| {
        let file = |name: &[String]| {
            let path = root.with_file_name(name.join("/"));
            let text = fs::read_to_string(path.with_extension("rs"));
            text.or_else(|_| fs::read_to_string(path.join("mod.rs"))).unwrap()
        };
        let found = in_circles(&fs::read_to_string(root).unwrap(), file);
        (!found.is_empty()).then(|| format!("{}: {}", root.display(), found.join(" ")))
    };
    let faults: Vec<String> = roots.iter().filter_map(fault).collect();
    assert!(
        faults.is_empty(),
        "move what these share to a file of its own:\n{}",
        faults.join("\n")
    );
}

#[test]
fn a_circle_is_found_through_a_re_export_and_not_through_a_comment() {
    let with_b = |b: &str| {
        in_circles("mod a; mod b; pub use a::A;", |name| match name[0].as_str() {
            "a" => "use crate::b::{self, B};".to_owned(),
            _ => b.to_owned(),
        })
    };
    assert_eq!(with_b("use crate::A;"), ["::a", "::b"]);
    assert_eq!(with_b("fn f() { super::a::g::<u8>() }"), ["::a", "::b"]);
    assert!(with_b("use std::{a::A, fs}; // crate::A").is_empty());
}
