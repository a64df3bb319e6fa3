// In each line along the flow.
const STREAK_POINTS: u32 = 24u;
