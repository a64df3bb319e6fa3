//! The forms of the neighbor search. All find the same neighbors in the same order, and each suits some adapter.

use super::Store;
use super::adapter::{describe, is_software};
use crate::error::{Error, Result};

/// shaders/search/walk_ball.wgsl describes each.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Walk {
    OnePhase,
    TwoPhases,
    Subgroups,
}

impl Walk {
    pub const ALL: [Self; 3] = [Self::OnePhase, Self::TwoPhases, Self::Subgroups];

    pub fn word(self) -> &'static str {
        match self {
            Self::OnePhase => "one-phase",
            Self::TwoPhases => "two-phase",
            Self::Subgroups => "subgroups",
        }
    }

    fn flag(self) -> &'static str {
        match self {
            Self::OnePhase => "ONE_PHASE",
            Self::TwoPhases => "TWO_PHASES",
            Self::Subgroups => "SUBGROUPS",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct SearchForm {
    /// What holds the sorted places and motions.
    pub store: Store,
    pub walk: Walk,
}

impl SearchForm {
    pub const FOR_GPUS: Self = Self { store: Store::Buffer, walk: Walk::OnePhase };
    pub const FOR_SOFTWARE: Self = Self { store: Store::Texture, walk: Walk::TwoPhases };

    /// The form for an adapter's kind, with any part that the environment chooses.
    pub(super) fn choose(adapter: &wgpu::Adapter) -> Result<Self> {
        let has_textures = adapter.limits().max_storage_textures_per_shader_stage >= super::adapter::SEARCH_TEXTURES;
        let usual = if is_software(adapter) && has_textures { Self::FOR_SOFTWARE } else { Self::FOR_GPUS };
        let form = Self {
            store: named_by("STORMO_SEARCH", &Store::ALL, Store::word)?.unwrap_or(usual.store),
            walk: named_by("STORMO_WALK", &Walk::ALL, Walk::word)?.unwrap_or(usual.walk),
        };
        if !adapter.features().contains(form.features()) {
            let name = describe(adapter);
            return Err(Error::option(format!("STORMO_WALK is `subgroups`, but {name} has none; unset it")));
        }
        Ok(form)
    }

    /// What it needs beyond what WebGPU promises.
    pub fn features(self) -> wgpu::Features {
        if self.walk == Walk::Subgroups { wgpu::Features::SUBGROUP } else { wgpu::Features::empty() }
    }

    /// The shaders' `@if` flags that are true in this form.
    pub fn flags(self) -> Vec<&'static str> {
        let mut flags = vec![self.walk.flag()];
        flags.extend((self.store == Store::Texture).then_some("SEARCH_TEXTURES"));
        flags
    }
}

impl std::fmt::Display for SearchForm {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "{}, {}", self.store.word(), self.walk.word())
    }
}

/// The choice that an environment variable names, if it is set.
fn named_by<T: Copy>(variable: &str, choices: &[T], word_of: fn(T) -> &'static str) -> Result<Option<T>> {
    let Some(word) = std::env::var_os(variable).filter(|word| !word.is_empty()) else { return Ok(None) };
    let words = choices.iter().map(|choice| word_of(*choice)).collect::<Vec<_>>().join(" or ");
    let refusal = || Error::option(format!("{variable} is `{}`; use {words}, or unset it", word.display()));
    choices.iter().copied().find(|choice| word.eq_ignore_ascii_case(word_of(*choice))).map(Some).ok_or_else(refusal)
}
