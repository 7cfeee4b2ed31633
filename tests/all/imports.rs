//! The shape of the source: which files may import which.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use crate::support::project_file;

/// A module's path from the crate's root.
type Module = Vec<String>;

/// Each file's code, without its comments and its tests.
fn modules() -> BTreeMap<Module, String> {
    fn add(folder: &Path, parent: &Module, modules: &mut BTreeMap<Module, String>) {
        for path in folder.read_dir().unwrap().map(|entry| entry.unwrap().path()) {
            let name = path.file_stem().unwrap().to_str().unwrap().to_owned();
            let module = [parent.clone(), Vec::from_iter((name != "mod").then_some(name))].concat();
            if path.is_dir() {
                add(&path, &module, modules);
                continue;
            }
            let text = std::fs::read_to_string(path).unwrap();
            let lines = text.lines().take_while(|line| *line != "#[cfg(test)]");
            modules.insert(
                module,
                lines.filter(|line| !line.trim_start().starts_with("//")).collect::<Vec<_>>().join(" "),
            );
        }
    }
    let mut modules = BTreeMap::new();
    add(&project_file("src"), &Module::new(), &mut modules);
    modules
}

/// Reads a path such as `a::b`, or a tree such as `a::{b, c::d}`, from the front of some code.
fn read_paths(code: &mut &str, mut path: Module, paths: &mut Vec<Module>) {
    while let Some(rest) = code.strip_prefix(['{', ',']) {
        *code = rest.trim_start();
        read_paths(code, path.clone(), paths);
        *code = &code[code.find([',', '}']).unwrap()..];
        if let Some(rest) = code.strip_prefix('}') {
            return *code = rest;
        }
    }
    let (name, rest) = code.split_at(code.find(|it: char| !it.is_alphanumeric() && it != '_').unwrap_or(code.len()));
    match name {
        "" => return,
        "crate" => path.clear(),
        "super" => drop(path.pop()),
        "self" => {}
        _ => path.push(name.into()),
    }
    *code = rest.strip_prefix("::").unwrap_or(rest);
    if rest.starts_with("::") { read_paths(code, path, paths) } else { paths.push(path) }
}

/// The paths into the crate that a module writes: those that it only hands on by `pub use`, or else those that it uses.
fn paths(module: &Module, modules: &BTreeMap<Module, String>, are_handed_on: bool) -> Vec<Module> {
    let children = modules.keys().filter(|other| other.len() == module.len() + 1 && other.starts_with(module));
    let (code, mut paths) = (&modules[module], Vec::new());
    for first in ["crate", "super", "self"].into_iter().chain(children.map(|child| child.last().unwrap().as_str())) {
        for (at, _) in code.match_indices(&format!("{first}::")) {
            let is_start = !code[..at].ends_with(|it: char| it.is_alphanumeric() || "_:".contains(it))
                && !code[..at].ends_with("(in ");
            if is_start && are_handed_on == (code[..at].ends_with("pub use ") || code[..at].ends_with(") use ")) {
                read_paths(&mut &code[at..], module.clone(), &mut paths);
            }
        }
    }
    paths
}

/// The module that defines what a path names.
fn home(path: &[String], modules: &BTreeMap<Module, String>) -> Option<Module> {
    let length = (1..=path.len()).rfind(|&length| modules.contains_key(&path[..length]))?;
    let handed_on = paths(&path[..length].to_vec(), modules, true).into_iter().find(|it| it.last() == path.get(length));
    handed_on.map_or(Some(path[..length].to_vec()), |original| home(&original, modules))
}

#[test]
fn no_imports_go_in_a_circle_among_the_folders_or_inside_one() {
    let modules = modules();
    // An import counts between the two entries of the one folder in which the importer's and the item's ways part.
    let mut imports = BTreeSet::new();
    for module in modules.keys() {
        for other in paths(module, &modules, false).iter().filter_map(|path| home(path, &modules)) {
            let shared = module.iter().zip(&other).take_while(|(ours, theirs)| ours == theirs).count();
            let [from, to] = [module, &other].map(|path| path[..path.len().min(shared + 1)].join("::"));
            imports.extend((from != to).then_some((from, to)));
        }
    }
    assert!(
        imports.contains(&("ui".into(), "game".into()))
            && imports.contains(&("level::format".into(), "level::tile".into()))
    );
    // What is left after peeling off both ends, again and again, lies on a circle.
    loop {
        let (importers, imported): (BTreeSet<_>, BTreeSet<_>) = imports.iter().cloned().unzip();
        let before = imports.len();
        imports.retain(|(from, to)| imported.contains(from) && importers.contains(to));
        if imports.len() == before {
            break assert!(imports.is_empty(), "{imports:#?}");
        }
    }
}

#[test]
fn the_game_and_the_interface_reach_the_machine_only_through_the_platform() {
    for (module, code) in modules().iter().filter(|(module, _)| ["game", "ui"].contains(&module[0].as_str())) {
        for outside in ["std::fs", "std::thread", "std::time::Instant", "dirs::", "rfd::", ".exists()", ".load()"] {
            assert!(!code.contains(outside), "{module:?} uses {outside}");
        }
    }
}

#[test]
fn the_interface_has_no_write_access_to_the_game() {
    let modules = modules();
    for (module, code) in modules.iter().filter(|(module, _)| module[0] == "ui") {
        for path in paths(module, &modules, false).iter().filter(|path| path[0] == "game") {
            assert!(!code.contains(&format!("ResMut<{}>", path.last().unwrap())), "{module:?} writes {path:?}");
        }
        assert!(!code.contains("&mut World"), "{module:?}");
    }
}
