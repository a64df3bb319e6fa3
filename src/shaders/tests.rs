//! What must hold of every shader. None of this needs a GPU.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use super::link::Linked;
use super::syntax::Outline;
use super::{LAYOUTS, Library, SOURCES};
use crate::gpu::{GeneratedModule, SearchForm};
use crate::law::Law;
use crate::scene::Scene;

/// Those of a scene whose own rule uses all that it is given.
static GENERATED: LazyLock<Vec<GeneratedModule>> =
    LazyLock::new(|| Law::built_in().modules(&Scene::built_in("drones").unwrap()));

fn modules() -> impl Iterator<Item = (&'static str, &'static str)> {
    SOURCES.iter().copied().chain(GENERATED.iter().map(|module| (&*module.name, &*module.source)))
}

fn outlines() -> BTreeMap<&'static str, Outline<'static>> {
    modules().map(|(name, source)| (name, Outline::parse(source).unwrap())).collect()
}

/// Each file that has an entry point, linked.
pub(super) fn all_linked(form: SearchForm) -> Vec<(&'static str, Linked)> {
    let flags = form.flags();
    let library = Library { modules: modules().collect(), flags: &flags };
    let has_entry_point = |outline: &Outline<'_>| outline.declarations.iter().any(|each| each.stage().is_some());
    let roots = outlines().into_iter().filter(|(_, outline)| has_entry_point(outline));
    roots.map(|(name, _)| (name, library.link(name, &[]).unwrap_or_else(|error| panic!("{error}")))).collect()
}

pub(super) fn parsed(linked: &Linked) -> naga::Module {
    linked.parse().unwrap_or_else(|error| panic!("{error}")).0
}

#[test]
fn every_shader_is_valid_and_each_struct_has_the_same_layout_in_rust() {
    let mut unchecked: BTreeSet<&str> = LAYOUTS.iter().map(|(name, ..)| *name).collect();
    assert!(unchecked.contains("Params__flock_params"));
    for (_, linked) in [SearchForm::FOR_GPUS, SearchForm::FOR_SOFTWARE].into_iter().flat_map(all_linked) {
        for (_, wgsl_type) in parsed(&linked).types.iter() {
            let naga::TypeInner::Struct { members, span } = &wgsl_type.inner else { continue };
            let Some((name, size, offsets)) = LAYOUTS.iter().find(|each| Some(each.0) == wgsl_type.name.as_deref())
            else {
                continue;
            };
            let in_wgsl: Vec<usize> = members.iter().map(|member| member.offset as usize).collect();
            assert_eq!((*size, *offsets), (*span as usize, &in_wgsl[..]), "{name}");
            unchecked.remove(name);
        }
    }
    assert!(unchecked.is_empty(), "{unchecked:?}");
}

#[test]
fn no_struct_holds_the_number_of_workgroups_which_hlsl_would_get_wrong() {
    let groups = Some(naga::Binding::BuiltIn(naga::BuiltIn::NumWorkGroups));
    for (_, linked) in all_linked(SearchForm::FOR_GPUS) {
        for (_, wgsl_type) in parsed(&linked).types.iter() {
            let naga::TypeInner::Struct { members, .. } = &wgsl_type.inner else { continue };
            assert!(members.iter().all(|member| member.binding != groups), "{:?}", wgsl_type.name);
        }
    }
}

#[test]
fn every_import_is_used() {
    // A scene's own rule is given the whole contract.
    for (name, outline) in outlines().into_iter().filter(|(name, _)| *name != "user_rule_0") {
        for import in &outline.imports {
            let mut words = outline.declarations.iter().flat_map(|declaration| &declaration.tokens);
            assert!(words.any(|word| word.text == import.local_name), "{name} does not use {}", import.local_name);
        }
    }
}

#[test]
fn imports_form_no_circle() {
    let mut left = outlines();
    loop {
        let is_leaf = |outline: &Outline<'_>| outline.imports.iter().all(|import| !left.contains_key(&*import.module));
        let Some(leaf) = left.iter().find(|(_, outline)| is_leaf(outline)).map(|(name, _)| *name) else { break };
        left.remove(leaf);
    }
    assert!(left.is_empty(), "these are in a circle, or import one: {:?}", left.keys());
}
