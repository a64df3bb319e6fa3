// An array that is kept in a texture, in rows.

// Every adapter's textures may be this wide.
const ROW_ITEMS: u32 = 8192u;

fn texel_of(index: u32) -> vec2u {
    return vec2u(index % ROW_ITEMS, index / ROW_ITEMS);
}
