//! Reads single arrays of the flock back in order of id, which costs much less than a whole snapshot.

use bytemuck::Pod;

use super::Flock;
use super::ground::GroundMotions;
use crate::error::Result;
use crate::shaders::Buffer;
use crate::shaders::flock::boid::Place;

/// The boids' places as the GPU holds them, and their indices there in order of id.
pub(crate) struct PlacesById {
    pub places: Vec<Place>,
    pub order: Vec<u32>,
}

impl PlacesById {
    /// Something of each place, in order of id.
    pub fn map<T>(&self, of: impl Fn(&Place) -> T) -> Vec<T> {
        self.order.iter().map(|index| of(&self.places[*index as usize])).collect()
    }
}

/// The indices of some places, in order of their ids.
pub(super) fn order_by_id(places: &[Place]) -> Vec<u32> {
    let indexed = places.iter().zip(0_u32..);
    // Ids are unique, so these are all the numbers below the count, and each is its own place in the order.
    if places.iter().all(|place| (place.id as usize) < places.len()) {
        let mut order = vec![0; places.len()];
        indexed.for_each(|(place, index)| order[place.id as usize] = index);
        return order;
    }
    let mut keys: Vec<u64> = indexed.map(|(place, index)| u64::from(place.id) << 32 | u64::from(index)).collect();
    keys.sort_unstable();
    keys.into_iter().map(|key| key as u32).collect()
}

impl Flock {
    /// Waits for the GPU. Fails if any step so far was not exact.
    pub fn places_by_id(&self) -> Result<PlacesById> {
        let bounds = self.request_bounds();
        let places = self.gpu.read(&self.buffers.newest.places, self.count()?)?;
        bounds.wait()?;
        Ok(PlacesById { order: order_by_id(&places), places })
    }

    /// Something of each item of an array that is in the order of the newest state, in order of id.
    pub fn read_by_id<T: Pod, U>(&self, array: &Buffer<T>, of: impl Fn(&T) -> U) -> Result<Vec<U>> {
        let order = self.places_by_id()?.order;
        let items = self.gpu.read(array, order.len() as u32)?;
        Ok(order.into_iter().map(|index| of(&items[index as usize])).collect())
    }

    /// In the scene's coordinates.
    pub fn positions(&self) -> Result<Vec<[f64; 3]>> {
        Ok(self.places_by_id()?.map(|place| self.origin.to_scene(place.position).into()))
    }

    /// Including the flow, if the scene has one. `over_ground` must then have been dispatched since the last step.
    pub fn velocities(&self, over_ground: Option<&GroundMotions>) -> Result<Vec<[f32; 3]>> {
        let motions = over_ground.map_or(&self.buffers.newest.motions, |over_ground| &over_ground.motions);
        self.read_by_id(motions, |motion| motion.velocity.into())
    }
}
