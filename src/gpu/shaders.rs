//! The shaders, built into the binary. WGSL has no imports, so each is its files joined.

use super::{KernelSpec, Reach, Store};

macro_rules! wgsl {
    (SEARCH) => {
        wgsl!("sim/params" "sim/grid" "sim/bounds" "sim/search" "sim/ball" "sim/nearest")
    };
    (LAW) => {
        wgsl!("sim/gait" "sim/medium" "sim/obstacles" "sim/travel" "sim/law" "sim/law/combine"
            "sim/law/flocking" "sim/law/world" "sim/law/escape"
            "sim/law/pointer" "sim/law/news" "sim/law/turn" "sim/law/alarm" "sim/law/further" "sim/law/goals"
            "sim/law/medium" "sim/law/leaders" "sim/law/bands")
    };
    (LIGHT) => {
        wgsl!("render/view" "render/noise" "render/water" "render/dusk" "render/light" "render/tone" "render/tint")
    };
    ($($file:literal)+) => {
        concat!($(include_str!(concat!("../../shaders/", $file, ".wgsl"))),+)
    };
}

const SHARED: &str = wgsl!("shared/math" "shared/dispatch" "shared/state" "shared/extras" "shared/sorted");

macro_rules! shaders {
    ($($name:ident: $([$group:ident])* $($file:literal)+;)+) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub(crate) enum Shader {
            $($name,)+
        }

        impl Shader {
            #[cfg(test)]
            pub const ALL: &[Self] = &[$(Self::$name),+];

            fn own_source(self) -> &'static str {
                match self {
                    $(Self::$name => concat!($(wgsl!($group),)* wgsl!($($file)+)),)+
                }
            }
        }
    };
}

shaders! {
    Scan: "shared/scan";
    Survey: "sim/params" "sim/grid" "sim/survey";
    Blocks: "sim/params" "sim/grid" "sim/blocks";
    Sort: "sim/params" "sim/grid" "sim/sort";
    Tree: "sim/params" "sim/bounds" "sim/tree";
    Steer: [SEARCH] [LAW] "sim/steer";
    Hunt: [SEARCH] "sim/gait" "sim/medium" "sim/obstacles" "sim/travel" "sim/hunt";
    Ground: "sim/params" "sim/medium" "sim/obstacles" "sim/travel" "sim/ground";
    Links: [SEARCH] "sim/links";
    Census: [SEARCH] "sim/census";
    Load: [SEARCH] "sim/load";
    Align: "sim/params" "sim/align";
    Extras: "sim/params" "sim/extras";
    Population: "sim/params" "sim/medium" "sim/population";
    Scent: "sim/params" "sim/medium" "sim/scent";
    Recast: "sim/recast";
    History: "shared/marks" "sim/history";
    Inspect: [SEARCH] [LAW] "shared/inspection" "measure/inspect";
    Groups: [SEARCH] "measure/groups";
    Sums: "sim/params" "measure/total" "measure/sums";
    Spotter: "render/between" "render/spotter";
    Picker: "render/picker";
    Cull: [LIGHT] "render/figure" "render/bend" "render/splat" "render/shadow" "render/between" "render/drawn"
        "render/cull";
    Animals: [LIGHT] "render/figure" "render/bend" "render/splat" "render/skin" "render/specks" "render/animals";
    Obstacles: [LIGHT] "render/obstacles";
    Gauge: "render/gauge";
    Streamlines: "sim/params" "sim/medium" "shared/streaks" "render/streamlines";
    Medium: [LIGHT] "shared/streaks" "render/line" "render/medium";
    Trails: [LIGHT] "shared/marks" "render/line" "render/trails";
    Highlight: [LIGHT] "shared/inspection" "render/between" "render/drawn" "render/line" "render/highlight";
    Screen: [LIGHT] "render/backdrop/sea" "render/backdrop/sky" "render/backdrop/marsh" "render/screen";
}

impl Shader {
    pub fn entry(self, entry: &'static str) -> KernelSpec {
        KernelSpec { shader: self, entry, switches: Vec::new(), reach: None, shows_speed: false, is_unrolled: false }
    }

    pub fn source(self, searched: Store) -> String {
        let sorted = match searched {
            Store::Buffer => wgsl!("shared/sorted/buffers"),
            Store::Texture => wgsl!("shared/sorted/textures"),
        };
        [SHARED, sorted, self.own_source()].concat()
    }
}

impl KernelSpec {
    pub fn switch(mut self, name: &'static str, on: bool) -> Self {
        self.switches.push((name, on));
        self
    }

    /// For a kernel that takes its index from `searcher`, or has one thread.
    pub fn searching(self, reach: Reach) -> Self {
        Self { reach: Some(reach), ..self }
    }

    pub fn showing_speed(self) -> Self {
        Self { shows_speed: true, ..self }
    }

    pub fn name(&self) -> String {
        format!("{:?} {}", self.shader, self.entry)
    }
}

/// Declares structs that a shader shares, and a test that each has the same layout there.
/// Fields whose names start with `_` are padding.
macro_rules! shared_structs {
    ($shader:ident; $($(#[$meta:meta])* $name:ident { $($field:ident: $kind:ty,)+ })+) => {
        $(
            $(#[$meta])*
            #[repr(C)]
            #[derive(Clone, Copy, Debug, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
            pub(crate) struct $name {
                $(pub $field: $kind,)+
            }

            impl Default for $name {
                fn default() -> Self {
                    bytemuck::Zeroable::zeroed()
                }
            }
        )+

        #[test]
        fn structs_have_the_same_layout_in_wgsl() {
            use $crate::gpu::shaders::{Shader, tests::layout};
            $(
                let mut fields = vec![$((stringify!($field).to_owned(), std::mem::offset_of!($name, $field))),+];
                fields.retain(|(name, _)| !name.starts_with('_'));
                assert_eq!((size_of::<$name>(), fields), layout(Shader::$shader, stringify!($name)));
            )+
        }
    };
}

pub(crate) use shared_structs;

#[cfg(test)]
pub(crate) mod tests {
    use super::{Shader, Store};

    pub fn parse(source: &str) -> naga::Module {
        naga::front::wgsl::parse_str(source).unwrap_or_else(|error| panic!("{}", error.emit_to_string(source)))
    }

    /// A WGSL struct's size, and its members' names and offsets.
    pub fn layout(shader: Shader, name: &str) -> (usize, Vec<(String, usize)>) {
        let module = parse(&shader.source(Store::Buffer));
        let (_, found) = module.types.iter().find(|(_, ty)| ty.name.as_deref() == Some(name)).expect(name);
        let naga::TypeInner::Struct { members, span } = &found.inner else { panic!("{name} is not a struct") };
        (*span as usize, members.iter().map(|member| (member.name.clone().unwrap(), member.offset as usize)).collect())
    }

    pub fn constant(shader: Shader, name: &str) -> u32 {
        let module = parse(&shader.source(Store::Buffer));
        let (_, found) = module.constants.iter().find(|(_, each)| each.name.as_deref() == Some(name)).expect(name);
        match module.global_expressions[found.init] {
            naga::Expression::Literal(naga::Literal::U32(value)) => value,
            naga::Expression::Literal(naga::Literal::F32(value)) => value.to_bits(),
            ref other => panic!("{name} is {other:?}"),
        }
    }

    #[test]
    fn workgroups_are_the_size_that_dispatches_assume() {
        assert_eq!(constant(Shader::Scan, "WORKGROUP"), crate::gpu::WORKGROUP);
        assert_eq!(constant(Shader::Scan, "FOLDED_ROW"), crate::gpu::kernel::FOLDED_ROW);
    }

    #[test]
    fn no_struct_holds_the_number_of_workgroups_which_hlsl_would_get_wrong() {
        let groups = Some(naga::Binding::BuiltIn(naga::BuiltIn::NumWorkGroups));
        for shader in Shader::ALL {
            for (_, kind) in parse(&shader.source(Store::Buffer)).types.iter() {
                let naga::TypeInner::Struct { members, .. } = &kind.inner else { continue };
                assert!(members.iter().all(|member| member.binding != groups), "{shader:?}: {:?}", kind.name);
            }
        }
    }
}
