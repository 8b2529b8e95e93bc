//! What each part of the scanner's source may name.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use syn::visit::Visit;

const MOST_METHODS: usize = 45;

fn sources(folder: &Path) -> Vec<(PathBuf, syn::File)> {
    let mut found = Vec::new();
    for path in Path::new(env!("CARGO_MANIFEST_DIR")).join("src").join(folder).read_dir().unwrap() {
        let path = path.unwrap().path();
        if path.is_dir() {
            found.extend(sources(&path));
        } else {
            let file = syn::parse_file(&std::fs::read_to_string(&path).unwrap()).unwrap();
            found.push((path, file));
        }
    }
    found
}

/// The names in paths and imports that lead on to something, as a module's does.
#[derive(Default)]
struct Modules(BTreeSet<String>);

impl Visit<'_> for Modules {
    fn visit_path(&mut self, path: &syn::Path) {
        self.0.extend(path.segments.iter().rev().skip(1).map(|segment| segment.ident.to_string()));
        syn::visit::visit_path(self, path);
    }

    fn visit_use_tree(&mut self, tree: &syn::UseTree) {
        use syn::{UseName, UsePath, UseRename, UseTree};
        if let UseTree::Path(UsePath { ident, .. })
        | UseTree::Name(UseName { ident })
        | UseTree::Rename(UseRename { ident, .. }) = tree
        {
            self.0.insert(ident.to_string());
        }
        syn::visit::visit_use_tree(self, tree);
    }
}

fn files_naming(room: &str, module: &str) -> Vec<PathBuf> {
    let names_it = |(_, file): &(PathBuf, syn::File)| {
        let mut modules = Modules::default();
        modules.visit_file(file);
        modules.0.contains(module)
    };
    sources(room.as_ref()).into_iter().filter(names_it).map(|(path, _)| path).collect()
}

#[test]
fn the_evaluator_and_the_programs_meet_only_in_process() {
    for (room, other) in [("evaluate", "programs"), ("programs", "evaluate"), ("process", "evaluate")] {
        assert_eq!(files_naming(room, other), [] as [PathBuf; 0], "{room} names {other}");
    }
    assert!(!files_naming("programs", "process").is_empty());
}

#[test]
fn a_model_sees_few_methods_and_each_is_documented() {
    let items = sources("process".as_ref()).into_iter().flat_map(|(_, file)| file.items);
    let mut traits = items.filter_map(|item| if let syn::Item::Trait(own) = item { Some(own) } else { None });
    let methods = traits.find(|own| own.ident == "Process").unwrap().items;
    assert!(methods.len() <= MOST_METHODS, "{} methods: build on them in programs/common", methods.len());
    for method in methods {
        let syn::TraitItem::Fn(method) = method else { continue };
        assert!(method.attrs.iter().any(|attribute| attribute.path().is_ident("doc")), "{}", method.sig.ident);
    }
}

/// The flags that a file declares, and those that its rows list.
#[derive(Default)]
struct Flags {
    declared: BTreeSet<String>,
    listed: BTreeSet<String>,
    is_in_list: bool,
}

impl Visit<'_> for Flags {
    fn visit_item_const(&mut self, item: &syn::ItemConst) {
        if matches!(&*item.ty, syn::Type::Path(own) if own.path.is_ident("Flag")) {
            self.declared.insert(item.ident.to_string());
        }
        syn::visit::visit_item_const(self, item);
    }

    fn visit_expr_method_call(&mut self, call: &syn::ExprMethodCall) {
        self.visit_expr(&call.receiver);
        self.is_in_list = call.method == "flags";
        call.args.iter().for_each(|argument| self.visit_expr(argument));
        self.is_in_list = false;
    }

    fn visit_ident(&mut self, name: &syn::Ident) {
        self.listed.extend(self.is_in_list.then(|| name.to_string()));
    }
}

/// A flag that no row lists compiles, and is never seen.
#[test]
fn every_flag_of_a_model_is_in_one_of_its_rows() {
    let mut count = 0;
    for (path, file) in sources("programs/models".as_ref()) {
        let mut flags = Flags::default();
        flags.visit_file(&file);
        let has_rows = file.items.iter().any(|item| matches!(item, syn::Item::Const(own) if own.ident == "ROWS"));
        let unlisted: Vec<_> = flags.declared.difference(&flags.listed).filter(|_| has_rows).collect();
        assert!(unlisted.is_empty(), "{}: {unlisted:?}", path.display());
        count += flags.declared.len();
    }
    assert!(count > 100);
}
