//! Rewrites shaders for the faults of Mesa 22's software driver.

/// Ends the first line of a `while` loop whose turns grow with the size of a clump.
const LONG_LOOP: &str = " { // long";
const BODIES_PER_TURN: usize = 8;

fn is_before(adapter: &wgpu::Adapter, fixed: (u32, u32)) -> bool {
    let info = adapter.get_info();
    let mut numbers = info.driver_info.trim_start_matches("Mesa ").split('.').map_while(|part| part.parse().ok());
    info.device_type == wgpu::DeviceType::Cpu && numbers.next().zip(numbers.next()).is_some_and(|own| own < fixed)
}

/// Whether it may compile a kernel that branches on a uniform anew at every dispatch, and leak it.
pub(super) fn inlines_uniforms(adapter: &wgpu::Adapter) -> bool {
    is_before(adapter, (23, 1))
}

/// Whether it may silently end a thread's loops after 65,535 turns in all. Mesa 26.2 is known not to.
pub(super) fn limits_loops(adapter: &wgpu::Adapter) -> bool {
    is_before(adapter, (26, 2))
}

/// Reads `params` at an index that no compiler can know, which a second, empty copy supplies.
pub(super) fn veiled(source: &str) -> String {
    let paired = source.replace("var<uniform> params: Params", "var<uniform> pair: array<Params, 2>");
    paired.replace("params.", "pair[pair[1].seed].")
}

/// Does the same in the same order, in fewer turns of the long loops.
pub(super) fn unrolled(source: &str) -> String {
    let (mut lines, mut text) = (source.lines(), String::new());
    while let Some(line) = lines.next() {
        text += &format!("{line}\n");
        if let Some((indent, condition)) = line.strip_suffix(LONG_LOOP).and_then(|line| line.split_once("while ")) {
            let end = format!("{indent}}}");
            let body = lines.by_ref().take_while(|line| *line != end).collect::<Vec<&str>>().join("\n");
            text += &(format!("if {condition} {{\n{body}\n}}\n").repeat(BODIES_PER_TURN) + "}\n");
        }
    }
    text
}
