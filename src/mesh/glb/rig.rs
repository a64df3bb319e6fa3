//! A model's tree of nodes, and the skins whose joints they are.

use std::collections::BTreeMap;

use glam::{Affine3A, Mat4, Quat, Vec3};
use gltf::accessor::Dimensions;
use gltf::scene::Transform;
use gltf::{Document, Node};

use super::accessors::Accessors;
use super::{Checked, broken, unplayable};

/// In an animated model, since each is posed again for every frame. The joints are counted over all its skins.
const MAX_NODES: usize = 20_000;
const MAX_JOINTS: usize = 20_000;

/// What an animation can change about a node.
#[derive(Clone)]
pub(super) struct NodePose {
    pub translation: Vec3,
    pub rotation: Quat,
    pub scale: Vec3,
    /// Takes the place of those three, in a node that the file gives as a matrix, until one of them is animated.
    pub matrix: Option<Affine3A>,
    /// An animation's weights for its mesh's morph targets, in place of the file's own.
    pub weights: Option<Vec<f32>>,
}

struct Joint {
    node: usize,
    inverse_bind: Affine3A,
}

pub(super) struct Rig {
    at_rest: Vec<NodePose>,
    /// Each node with its parent, which comes before it.
    order: Vec<(usize, Option<usize>)>,
    /// For each node, whether it is in the scene.
    shown: Vec<bool>,
    /// Those that are used, by their numbers in the file.
    skins: BTreeMap<usize, Vec<Joint>>,
}

/// The rig at one moment.
pub(super) struct PosedRig {
    pub nodes: Vec<NodePose>,
    /// For each node, the transform from its own space to the model's.
    pub transforms: Vec<Affine3A>,
    /// For each skin, the transform that each joint gives to the vertices that follow it.
    pub skins: BTreeMap<usize, Vec<Affine3A>>,
}

impl NodePose {
    fn of(node: Node<'_>) -> Self {
        let is_matrix = matches!(node.transform(), Transform::Matrix { .. });
        let matrix = is_matrix.then(|| Affine3A::from_mat4(Mat4::from_cols_array_2d(&node.transform().matrix())));
        let (translation, rotation, scale) = node.transform().decomposed();
        let rotation = Quat::from_array(rotation);
        Self { translation: translation.into(), rotation, scale: scale.into(), matrix, weights: None }
    }

    fn transform(&self) -> Affine3A {
        // An animation's rotations are of unit length only to their precision, and a cubic spline's not even then.
        let rotation = Quat::from_vec4(glam::Vec4::from(self.rotation).normalize_or(glam::Vec4::W));
        self.matrix.unwrap_or_else(|| Affine3A::from_scale_rotation_translation(self.scale, rotation, self.translation))
    }
}

impl Rig {
    pub fn read(document: &Document, accessors: &Accessors<'_>, is_animated: bool) -> Checked<Self> {
        let scene = document.default_scene().or(document.scenes().next()).ok_or_else(|| broken("it has no scene"))?;
        let count = document.nodes().len();
        if is_animated && count > MAX_NODES {
            return Err(unplayable(format!("an animated model may have at most {MAX_NODES} nodes; join its parts")));
        }
        let (mut order, mut is_placed) = (Vec::new(), vec![false; count]);
        if !place_trees(scene.nodes(), &mut order, &mut is_placed) {
            return Err(broken("a node has two parents, or is its own"));
        }
        let shown = is_placed.clone();
        // A joint may be outside the scene, in a tree of its own.
        let mut is_root: Vec<bool> = shown.iter().map(|is_shown| !is_shown).collect();
        document.nodes().flat_map(|node| node.children()).for_each(|child| is_root[child.index()] = false);
        place_trees(document.nodes().filter(|node| is_root[node.index()]), &mut order, &mut is_placed);

        let (mut skins, mut joint_count) = (BTreeMap::new(), 0);
        for skin in document.nodes().filter(|node| shown[node.index()]).filter_map(|node| node.skin()) {
            if skins.contains_key(&skin.index()) {
                continue;
            }
            let joints = joints_of(&skin, accessors)?;
            if joints.iter().any(|joint| !is_placed[joint.node]) {
                return Err(broken("a joint is its own parent"));
            }
            joint_count += joints.len();
            if is_animated && joint_count > MAX_JOINTS {
                let why = format!("an animated model's skins may have at most {MAX_JOINTS} joints in all; use fewer");
                return Err(unplayable(why));
            }
            skins.insert(skin.index(), joints);
        }
        Ok(Self { at_rest: document.nodes().map(NodePose::of).collect(), order, shown, skins })
    }

    pub fn is_shown(&self, node: usize) -> bool {
        self.shown[node]
    }

    /// A node, and all that it hangs from.
    pub fn lineage(&self, node: usize) -> Vec<usize> {
        let mut lineage = vec![node];
        for &(node, parent) in self.order.iter().rev() {
            lineage.extend(parent.filter(|_| lineage.last() == Some(&node)));
        }
        lineage
    }

    pub fn at_rest(&self) -> Vec<NodePose> {
        self.at_rest.clone()
    }

    pub fn pose(&self, nodes: Vec<NodePose>) -> PosedRig {
        let mut transforms = vec![Affine3A::IDENTITY; nodes.len()];
        for &(node, parent) in &self.order {
            transforms[node] = parent.map_or(Affine3A::IDENTITY, |parent| transforms[parent]) * nodes[node].transform();
        }
        let pose_joint = |joint: &Joint| transforms[joint.node] * joint.inverse_bind;
        let skins = self.skins.iter().map(|(skin, joints)| (*skin, joints.iter().map(pose_joint).collect())).collect();
        PosedRig { nodes, transforms, skins }
    }
}

/// Adds the nodes under some roots to `order`. Returns false if it met one that was there already.
fn place_trees<'a>(
    roots: impl Iterator<Item = Node<'a>>,
    order: &mut Vec<(usize, Option<usize>)>,
    is_placed: &mut [bool],
) -> bool {
    let (mut unvisited, mut is_tree): (Vec<_>, _) = (roots.map(|root| (root, None)).collect(), true);
    while let Some((node, parent)) = unvisited.pop() {
        if std::mem::replace(&mut is_placed[node.index()], true) {
            is_tree = false;
            continue;
        }
        order.push((node.index(), parent));
        unvisited.extend(node.children().map(|child| (child, Some(node.index()))));
    }
    is_tree
}

fn joints_of(skin: &gltf::Skin<'_>, accessors: &Accessors<'_>) -> Checked<Vec<Joint>> {
    let count = skin.joints().count();
    let inverse_binds: Vec<Affine3A> = match skin.inverse_bind_matrices() {
        Some(accessor) => {
            let numbers = accessors.finite(&accessor, Dimensions::Mat4, "inverse bind matrices")?;
            numbers.chunks(16).map(|matrix| Affine3A::from_mat4(Mat4::from_cols_slice(matrix))).collect()
        }
        None => vec![Affine3A::IDENTITY; count],
    };
    if inverse_binds.len() < count {
        return Err(broken("a skin has more joints than inverse bind matrices"));
    }
    Ok(skin
        .joints()
        .zip(inverse_binds)
        .map(|(node, inverse_bind)| Joint { node: node.index(), inverse_bind })
        .collect())
}
