//! A run's boids as plain arrays in order of id, to read and to replace.

use glam::Vec3;

use super::Simulation;
use super::placement::Placement;
use super::start::{check_memory, check_position, check_velocity};
use crate::error::{Error, Result};
use crate::flock::{Animal, ResolvedRegion, SortedCopy};
use crate::shaders::flock::boid::{Motion, Place, SPECIES_MASK};

const FLOW_ROUNDS: u32 = 4;

/// What [`Simulation::set_state`] is to replace. Each array has a row for every boid, in order of id.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct NewState<'a> {
    /// In meters.
    pub positions: Option<&'a [[f64; 3]]>,
    /// In meters a second, including any flow.
    pub velocities: Option<&'a [[f32; 3]]>,
    /// What the scene's own rules keep.
    pub memory: Option<&'a [[f32; 4]]>,
}

impl Simulation {
    /// The boids' ids, in rising order. Like the other arrays, it waits for the GPU.
    pub fn ids(&self) -> Result<Vec<u32>> {
        Ok(self.flock().places_by_id()?.map(|place| place.id))
    }

    /// Each boid's position in the scene's list of species.
    pub fn species(&self) -> Result<Vec<u32>> {
        self.flock().read_by_id(&self.flock().buffers.newest.motions, |motion| motion.tag & SPECIES_MASK)
    }

    /// The boids' positions, in order of id. They fit in 32 bits unless the run [is far from
    /// zero](Self::is_far_from_zero).
    pub fn positions(&self) -> Result<Vec<[f64; 3]>> {
        self.flock().positions()
    }

    /// Whether the run started so far from zero that its positions need 64 bits.
    pub fn is_far_from_zero(&self) -> bool {
        !self.flock().origin.is_zero()
    }

    /// The boids' velocities, including any flow, in order of id.
    pub fn velocities(&self) -> Result<Vec<[f32; 3]>> {
        let flock = self.flock();
        let over_ground = flock.ground_motions(flock.slots());
        flock.gpu.dispatch(over_ground.iter().map(|motions| &motions.dispatch));
        flock.velocities(over_ground.as_ref())
    }

    /// What the scene's own rules keep for each boid, in order of id.
    pub fn memory(&self) -> Result<Vec<[f32; 4]>> {
        let flock = self.flock();
        if flock.buffers.layout.has_rule_memory {
            flock.read_by_id(&flock.buffers.rule_memories.newest.cast(), |memory: &[f32; 4]| *memory)
        } else {
            Ok(vec![[0.0; 4]; flock.count()? as usize])
        }
    }

    /// Replaces some of the boids' state. They keep all the rest, such as their fright and their turns. A state that is
    /// refused changes nothing.
    pub fn set_state(&mut self, state: NewState<'_>) -> Result<()> {
        self.indexed.restore_order();
        let by_id = self.flock().places_by_id()?;
        self.check_state(state, &by_id.map(|place| place.id))?;

        let (order, buffers) = (by_id.order, &self.flock().buffers);
        if let Some(positions) = state.positions {
            self.write_positions(positions, by_id.places, &order)?;
        }
        if let Some(velocities) = state.velocities {
            self.write_velocities(velocities, &order)?;
        }
        if let Some(memory) = state.memory {
            let mut stored = vec![[0.0; 4]; order.len()];
            for (index, own) in order.iter().zip(memory) {
                stored[*index as usize] = *own;
            }
            self.flock().gpu.write(&buffers.rule_memories.newest.cast(), &stored);
        }
        self.indexed.flock.sorted_copy = SortedCopy::Stale;
        if state.positions.is_some() {
            self.indexed.scheduler.forget_density();
        }
        self.find_bounds()
    }

    fn check_state(&self, NewState { positions, velocities, memory }: NewState<'_>, ids: &[u32]) -> Result<()> {
        let (flock, scene) = (self.flock(), self.scene());
        if memory.is_some() && !flock.buffers.layout.has_rule_memory {
            return Err(Error::boids("none of the scene's rules has a memory; give one a function `remember`"));
        }
        let region = flock.refuses_far_animals.then(|| ResolvedRegion::new(scene, flock.origin));
        check_rows("positions", positions, ids, |position| {
            check_position(&scene.world, position.map(|coordinate| coordinate as f32))?;
            let local = flock.origin.start_at(scene, position.into());
            region.as_ref().and_then(|region| region.why_outside(local)).map_or(Ok(()), Err)
        })?;
        check_rows("velocities", velocities, ids, |velocity| check_velocity(&scene.world, velocity))?;
        check_rows("memory", memory, ids, check_memory)
    }

    fn write_positions(&self, positions: &[[f64; 3]], mut places: Vec<Place>, order: &[u32]) -> Result<()> {
        let flock = self.flock();
        let motions = flock.gpu.read(&flock.buffers.newest.motions, order.len() as u32)?;
        let mut placement = Placement::new(flock);
        for (&index, &position) in order.iter().zip(positions) {
            let (place, motion) = (&mut places[index as usize], &motions[index as usize]);
            // Placing a boid again where it is might round its position.
            if flock.origin.to_scene(place.position) != position.into() {
                let local = flock.origin.start_at(&flock.scene, position.into());
                let mut boid = Animal::new(place.id, local.into(), motion.velocity.into());
                boid.species = motion.tag & SPECIES_MASK;
                placement.place(&mut boid);
                place.position = boid.position.into();
            }
        }
        flock.gpu.write(&flock.buffers.newest.places, &places);
        placement.warn(&flock.gpu);
        Ok(())
    }

    /// The stored velocity leaves out the flow. That is taken half a step back along the boid's way, and so depends a
    /// little on the velocity itself. A few rounds of correction settle it.
    fn write_velocities(&self, velocities: &[[f32; 3]], order: &[u32]) -> Result<()> {
        let flock = self.flock();
        let mut motions: Vec<Motion> = flock.gpu.read(&flock.buffers.newest.motions, order.len() as u32)?;
        let mut last_errors = vec![f32::INFINITY; order.len()];
        for _ in 0..if flock.scene.has_flow() { FLOW_ROUNDS } else { 1 } {
            for (row, present) in self.velocities()?.into_iter().map(Vec3::from).enumerate() {
                let (wanted, stored) = (Vec3::from(velocities[row]), &mut motions[order[row] as usize].velocity);
                let error = wanted.distance(present);
                // The error stops shrinking for a boid that is pressed against an obstacle.
                if wanted != present && error < 0.5 * last_errors[row] {
                    *stored = wanted - (present - *stored);
                }
                last_errors[row] = error;
            }
            flock.gpu.write(&flock.buffers.newest.motions, &motions);
        }
        Ok(())
    }
}

fn check_rows<T: Copy>(
    name: &str,
    rows: Option<&[T]>,
    ids: &[u32],
    check: impl Fn(T) -> std::result::Result<(), String>,
) -> Result<()> {
    let Some(rows) = rows else { return Ok(()) };
    if rows.len() != ids.len() {
        let (given, boids) = (rows.len(), ids.len());
        return Err(Error::boids(format!(
            "{name} has {given} rows, but the run has {boids} boids; give a row for each, or set species.count first"
        )));
    }
    rows.iter().zip(ids).try_for_each(|(row, id)| check(*row).map_err(|why| Error::boids(format!("boid {id}: {why}"))))
}
