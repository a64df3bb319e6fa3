//! All that Stormo does about two faults in older versions of Mesa's software driver, which Debian 12 has.
//!
//! 1. It silently ends every loop of a thread after 65,535 turns in all. So there, the scheduler refuses a search that
//!    looks too long. In case one is too long all the same, each kernel with long loops ends with a check that sets a
//!    flag, and every readback fails once that flag is set.
//! 2. It compiles a kernel anew for each value of the uniforms that it branches on, and leaks the old ones. So there,
//!    kernels read their settings at an index that the compiler cannot know.

use crate::shaders::gpu::loop_limit;
use crate::shaders::syntax::{Outline, linked_name};
use crate::shaders::{BindingSet, Buffer};

/// The module that a kernel with long loops must be linked with, on a driver that limits them.
pub(super) const LOOP_CHECK: &str = "gpu/loop_limit";

/// Which of the faults an adapter's driver may have.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Faults {
    pub limits_loops: bool,
    pub inlines_uniforms: bool,
}

impl Faults {
    pub(super) fn of(adapter: &wgpu::Adapter) -> Self {
        let info = adapter.get_info();
        let mut numbers = info.driver_info.trim_start_matches("Mesa ").split('.').map_while(|part| part.parse().ok());
        let version: Option<(u32, u32)> = numbers.next().zip(numbers.next());
        let is_before = |fixed| info.device_type == wgpu::DeviceType::Cpu && version.is_some_and(|own| own < fixed);
        // Each is the first version that is known not to have the fault.
        Self { limits_loops: is_before((26, 2)), inlines_uniforms: is_before((23, 1)) }
    }

    /// How many turns of its loops one thread can count on, if there is a limit.
    pub fn most_loop_turns(self) -> Option<u32> {
        self.limits_loops.then_some(60_000)
    }

    /// How many items the buffer of `params` must have.
    pub fn params_length(self) -> u32 {
        if self.inlines_uniforms { 2 } else { 1 }
    }

    /// The storage buffers that a kernel binds beyond its own.
    pub(super) fn extra_buffers(self) -> u32 {
        self.limits_loops.into()
    }
}

pub(super) fn flag_binding(flag: &Buffer<u32>) -> BindingSet<'_> {
    loop_limit::Bindings { loops_were_cut: flag }.into()
}

pub(super) const LOOPS_WERE_CUT: &str = "its driver ended a neighbor search early, so the run would not be exact. It \
    ends a shader's loops after 65,535 turns. Use a smaller radius or group_distance, a thinner flock, or Mesa 26.2";

/// Makes every entry point of a linked shader call `check_loops` wherever it ends.
pub(super) fn with_loop_checks(wgsl: &str) -> String {
    let call = format!("{}(); ", linked_name(LOOP_CHECK, "check_loops"));
    let mut text = wgsl.to_owned();
    let outline = Outline::parse(wgsl).expect("it has been linked");
    // From the end, so that each insertion leaves the earlier places where they were.
    for entry_point in outline.declarations.iter().rev().filter(|function| function.stage().is_some()) {
        for (from_end, token) in entry_point.tokens.iter().rev().enumerate() {
            if from_end == 0 || token.text == "return" {
                text.insert_str(token.start, &call);
            }
        }
    }
    text
}

/// Makes the `params` uniform of a linked shader an array of two, whose second is all zeros. The shader then reads the
/// first at an index that it takes from the second. The driver can fix only that zero in the compiled code.
pub(super) fn with_opaque_params(wgsl: &str) -> String {
    let [params, params_type] = ["params", "Params"].map(|name| linked_name("flock/params", name));
    let paired = wgsl.replace(&format!("{params}: {params_type}"), &format!("{params}: array<{params_type}, 2>"));
    paired.replace(&format!("{params}."), &format!("{params}[{params}[1].seed]."))
}
