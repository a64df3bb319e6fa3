//! Every integration test, in one binary, since each further binary would link all of wgpu again.

mod analyze;
mod bodies;
mod cameras;
mod check;
mod checkpoints;
mod commands;
mod compositing;
mod dense;
mod detail;
mod exports;
mod far;
mod far_sight;
mod faults;
mod field;
mod film;
mod flocks;
mod flow;
mod further;
mod gait;
mod goals;
mod ground;
mod hunt;
mod imports;
mod init_files;
mod jitter;
mod keys;
mod landing;
mod law;
mod life;
mod loops;
mod measures;
mod models;
mod neighbors;
mod obstacles;
mod options;
mod outputs;
mod overlays;
mod own_rules;
mod pictures;
mod played;
mod rules;
mod sandbox;
mod scale;
mod scene_files;
mod seam;
mod solids;
mod sources;
#[cfg_attr(not(target_os = "linux"), allow(dead_code, reason = "signals and windows are tested only on Linux"))]
mod support;
mod sweep;
mod times;
mod waves;
#[cfg(target_os = "linux")]
mod wayland;
#[cfg(target_os = "linux")]
mod window;
