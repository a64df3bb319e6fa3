// A streamline is a row of points along the flow. trace_flow.wgsl writes them, and streaks.wgsl draws them.

const STREAK_POINTS: u32 = 24u;
