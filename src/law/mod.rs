//! The steering law: the rules in shaders/rules/, and the shader code that calls them and a scene's own.
//!
//! A built-in rule is one file there, and nothing else lists it. docs/built-in-rules.md says how to write one.

mod calls;
mod rule;
mod user;

use std::sync::LazyLock;

use glam::Vec4;
pub(crate) use rule::Rule;
pub(crate) use user::slowdown;

use crate::gpu::GeneratedModule;
use crate::scene::{MAX_RULES, Scene, Species};
use crate::shaders::SOURCES;
use crate::shaders::flock::params::RULE_SETTING_VECTORS;
use crate::shaders::law::forces::MAX_ARROWS;

const MAX_SETTINGS: usize = 4 * RULE_SETTING_VECTORS as usize;
/// Of the arrows of a scene's own rules.
const USER_COLORS: [u32; MAX_RULES] = [0xff3dbb, 0x2ee6d6, 0xffd21f, 0x9d7bff, 0x8ee000, 0xff7a45, 0x4d8dff, 0xffffff];

static BUILT_IN: LazyLock<Law> = LazyLock::new(|| {
    let files = SOURCES.iter().filter(|(module, _)| module.starts_with("rules/"));
    Law::new(files.copied()).unwrap_or_else(|error| panic!("{error}"))
});

/// How a rule's force is shown on a highlighted boid.
pub(crate) struct Arrow<'a> {
    pub name: &'a str,
    /// As 0xRRGGBB.
    pub color: u32,
    pub is_built_in: bool,
}

/// A set of rules, ready to be compiled into a kernel.
pub(crate) struct Law {
    /// In the order in which they act.
    rules: Vec<Rule>,
    /// The module `all_rules`, which shaders/law/ imports.
    module: GeneratedModule,
}

impl Law {
    pub fn built_in() -> &'static Self {
        &BUILT_IN
    }

    /// From each rule's module name and text.
    fn new(files: impl Iterator<Item = (&'static str, &'static str)>) -> Result<Self, String> {
        let mut rules = files.map(|(module, source)| Rule::parse(module, source)).collect::<Result<Vec<_>, _>>()?;
        rules.sort_by_key(|rule| (rule.group, rule.order));
        let settings: usize = rules.iter().map(|rule| rule.settings.len()).sum();
        if settings > MAX_SETTINGS {
            return Err(format!("the rules have {settings} settings; raise RULE_SETTING_VECTORS in the shaders"));
        }
        if rules.iter().filter(|rule| rule.arrow_color.is_some()).count() + MAX_RULES > MAX_ARROWS as usize {
            return Err("too many rules have an arrow; raise MAX_ARROWS in the shaders".into());
        }
        let module = GeneratedModule { name: "all_rules".into(), source: calls::module_source(&rules).into() };
        Ok(Self { rules, module })
    }

    /// The modules that a kernel needs to steer a scene's boids.
    pub fn modules(&self, scene: &Scene) -> Vec<GeneratedModule> {
        [vec![self.module.clone()], user::modules(scene, self.arrows().count())].concat()
    }

    /// The name and the color of each rule that steers.
    fn arrows(&self) -> impl Iterator<Item = (&'static str, u32)> {
        self.rules.iter().filter_map(|rule| Some((rule.name, rule.arrow_color?)))
    }

    /// In the order of `Inspection::forces`.
    pub fn arrows_in<'a>(&self, scene: &'a Scene) -> Vec<Arrow<'a>> {
        let built_in = self.arrows().map(|(name, color)| Arrow { name, color, is_built_in: true });
        let own = scene.rules.iter().zip(USER_COLORS);
        built_in.chain(own.map(|(rule, color)| Arrow { name: &rule.name, color, is_built_in: false })).collect()
    }

    /// Whether a scene uses any rule that is off by default.
    pub fn has_optional_rules_on(&self, scene: &Scene) -> bool {
        self.rules.iter().any(|rule| rule.is_optional() && rule.is_on(scene))
    }

    /// A species' values for every rule's `Settings`, in order, as `Params::rule_settings` holds them.
    pub fn settings(&self, species: &Species) -> [Vec4; RULE_SETTING_VECTORS as usize] {
        let mut values = [0.0; MAX_SETTINGS];
        for (value, key) in values.iter_mut().zip(self.rules.iter().flat_map(|rule| &rule.settings)) {
            *value = key.value_for(species);
        }
        std::array::from_fn(|index| Vec4::from_slice(&values[4 * index..]))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const HEADER: &str = "//! group = 'added'\n//! order = 1\n//! color = 0x123456\n";
    const STEER: &str = "fn steer() -> vec3f { return vec3f(); }";

    fn law(source: String) -> Result<Law, String> {
        Law::new([("rules/mine", &*source.leak())].into_iter())
    }

    #[test]
    fn a_rule_gets_its_arrow_its_settings_and_its_switch_from_its_own_file() {
        let settings = "struct Settings { smell: f32, group_limit: f32 }";
        let law = law(format!("{HEADER}//! when = ['species.group_limit', 'flow']\n{settings}\n{STEER}")).unwrap();
        assert_eq!(law.arrows().collect::<Vec<_>>(), [("mine", 0x123456)]);
        let mut scene = Scene::default();
        for (key, value, is_on) in [("species.smell", "2.5", false), ("species.group_limit", "7", false)]
            .into_iter()
            .chain([("flow.current", "[1, 0, 0]", true)])
        {
            scene.set(key, value).unwrap();
            assert_eq!(law.has_optional_rules_on(&scene), is_on, "{key}");
        }
        assert_eq!(law.settings(&scene.species[0])[0], Vec4::new(2.5, 7.0, 0.0, 0.0));
    }

    #[test]
    fn a_mistake_in_a_rule_is_named() {
        let cases = [
            (format!("//! group = 'added'\n{STEER}"), "missing field `order`"),
            (format!("//! group = 'added'\n//! order = 1\n{STEER}"), "needs a `color`"),
            (HEADER.into(), "needs a `color`"),
            (format!("{HEADER}//! when = ['wind']\n{STEER}"), "`when` has `wind`"),
            (
                format!("{HEADER}struct Settings {{ cohesoin: f32 }}\n{STEER}"),
                ":4: `cohesoin`: no such key; did you mean",
            ),
            (format!("{HEADER}struct Settings {{ name: f32 }}\n{STEER}"), ":4: `name`: it is not a number"),
            (format!("{HEADER}\nfn steer(other: Neighbor) -> vec3f {{}}"), ":5: `steer` cannot take `other`"),
            (format!("{HEADER}fn steer(sum: Sum) -> vec3f {{}}"), ":4: `steer` takes `sum`, so declare `struct Sum`"),
        ];
        for (source, words) in cases {
            let error = law(source).err().unwrap();
            assert!(error.starts_with("shaders/rules/mine.wgsl") && error.contains(words), "{error}");
        }
    }
}
