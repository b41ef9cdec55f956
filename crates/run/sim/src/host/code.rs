//! The plugins and the strategy of one run, and how a save is matched with them.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::fmt;
use std::sync::Arc;

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_core::{Checker, RegisterState, Sections, is_registered, unregistered_components};
use dragnet_hq::Hq;
use dragnet_hq::custom::Custom;
use serde::{Deserialize, Serialize};

use super::app::{Step, TickApp};
use super::saved::{FIELD, SavedState, within_plugins};
use crate::action::Act;
use crate::command::commander::Commander;

const VERSIONS: &str = "plugins";

/// A feature of your own, which runs inside the tick.
///
/// A run must follow from its inputs alone. So keep all state in the components and resources that
/// [`TickApp`] registers, and none in a `Local`. Read no clock, file or random source of your own.
pub trait TickPlugin: Send + Sync + 'static {
    /// What saves and recordings know it by. It has 1 to 64 characters, and no slash.
    const NAME: &'static str;
    /// Raise it when what it stores changes, and write that change into [`Self::migrate`].
    const VERSION: u32 = 1;
    /// The names that its actions may give to things. No player can join under one.
    const NAMES: &'static [&'static str] = &[];

    /// Called for each run, and each time that one is resumed.
    fn build(&self, app: &mut TickApp);

    /// Brings what an earlier version saved up to this one.
    fn migrate(&self, from_version: u32, _state: &mut SavedState) -> Result<(), String> {
        Err(format!("it has no migration from version {from_version}"))
    }
}

type Migrate = dyn Fn(u32, &mut SavedState) -> Result<(), String> + Send + Sync;

/// Any [`TickPlugin`], with its type forgotten.
#[derive(Clone)]
struct AnyPlugin {
    name: &'static str,
    version: u32,
    names: &'static [&'static str],
    build: Arc<dyn Fn(&mut TickApp) + Send + Sync>,
    migrate: Arc<Migrate>,
}

impl fmt::Debug for AnyPlugin {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} {}", self.name, self.version)
    }
}

/// The part of a run that no file can hold.
#[derive(Clone, Debug, Default)]
pub struct HostCode {
    /// In place of the one that the rules name.
    pub strategy: Option<Custom>,
    pub commander: Commander,
    /// Whether the run keeps a copy of what HQ is told.
    pub keeps_hq_input: bool,
    plugins: Vec<AnyPlugin>,
}

/// Each plugin of this run, in order, with its version.
#[derive(Resource, Serialize, Deserialize)]
struct Versions(Vec<(String, u32)>);

pub(crate) struct Resumed<'a> {
    /// The part of the code that the save was made with.
    pub host: HostCode,
    /// As that code now stores it.
    pub state: Cow<'a, Sections>,
    /// The plugins that have migrated theirs.
    pub migrated: Vec<&'static str>,
}

impl HostCode {
    pub fn of_strategy(strategy: Custom) -> Self {
        Self { strategy: Some(strategy), ..Self::default() }
    }

    pub fn add_plugin<P: TickPlugin>(&mut self, plugin: P) -> Result<(), String> {
        if let Some(problem) = Checker::run(|checker| checker.name("NAME", P::NAME)).pop() {
            return Err(problem.message);
        }
        if self.plugins.iter().any(|other| other.name == P::NAME) {
            return Err("it has been added already".to_owned());
        }
        let (builder, name, version) = (Arc::new(plugin), P::NAME, P::VERSION);
        let migrator = builder.clone();
        self.plugins.push(AnyPlugin {
            name,
            version,
            names: P::NAMES,
            build: Arc::new(move |app| builder.build(app)),
            migrate: Arc::new(move |from, state| migrator.migrate(from, state)),
        });
        Ok(())
    }

    pub fn names(&self) -> impl Iterator<Item = String> {
        self.plugins.iter().flat_map(|it| it.names).map(|&name| name.to_owned())
    }

    /// Whether resuming that state changes how a plugin stores it.
    pub fn migrates(&self, saved: &Sections) -> bool {
        let Versions(stored) =
            saved.get(&format!("{FIELD}/{VERSIONS}")).unwrap_or(Versions(Vec::new()));
        stored.iter().any(|(name, version)| {
            self.plugins.iter().any(|it| it.name == name && it.version > *version)
        })
    }

    /// A run with no plugin pays for none of this.
    pub(crate) fn build(&self, app: &mut App) {
        if self.plugins.is_empty() {
            return;
        }
        let versions = self.plugins.iter().map(|it| (it.name.to_owned(), it.version)).collect();
        app.insert_state_resource(VERSIONS, Versions(versions)).init_resource::<Messages<Act>>();
        let mut app = TickApp::new(app.add_plugins(super::sensors::plugin));
        self.plugins.iter().for_each(|plugin| (plugin.build)(app.for_plugin(plugin.name)));
        app.add_systems(Step::Last, super::sensors::report_sightings);
    }

    pub(crate) fn for_save<'a>(&self, saved: &'a Sections) -> Result<Resumed<'a>, String> {
        let mut needed = Self {
            strategy: Hq::custom_for(saved, self.strategy.clone())?,
            // A program cannot be started in the middle of a run.
            commander: if self.commander.is_built_in() {
                Commander::BuiltIn
            } else {
                Commander::Recorded
            },
            ..Self::default()
        };
        let (mut state, section) = (Cow::Borrowed(saved), format!("{FIELD}/{VERSIONS}"));
        let mut migrated = Vec::new();
        if !saved.contains(&section) {
            return Ok(Resumed { host: needed, state, migrated });
        }
        let (mut unused, Versions(mut versions)) = (self.plugins.clone(), saved.get(&section)?);
        for (name, version) in &mut versions {
            let plugin = unused.extract_if(.., |it| it.name == name).next().ok_or_else(|| {
                format!("it has the plugin {name:?}, so only a program with that plugin can run it")
            })?;
            match plugin.version.cmp(version) {
                Ordering::Equal => Ok(()),
                Ordering::Less => Err(format!(
                    "version {version} of it made this, and this program has version {}",
                    plugin.version
                )),
                Ordering::Greater => {
                    migrated.push(plugin.name);
                    (plugin.migrate)(*version, &mut SavedState::new(state.to_mut(), name))
                }
            }
            .map_err(|cause| format!("the plugin {name:?}: {cause}"))?;
            *version = plugin.version;
            needed.plugins.push(plugin);
        }
        if let Cow::Owned(state) = &mut state {
            state.put(&section, &Versions(versions));
        }
        Ok(Resumed { host: needed, state, migrated })
    }
}

/// Refuses state that a plugin no longer registers, unless its migration has had a say.
pub(crate) fn check_all_is_registered(
    world: &World,
    saved: &Sections,
    migrated: &[&str],
) -> Result<(), String> {
    let is_unmigrated = |own: &str| own.split_once('/').is_none_or(|it| !migrated.contains(&it.0));
    let mut of_plugins = saved.names().filter(|it| within_plugins(it).is_some_and(is_unmigrated));
    of_plugins.find(|name| !is_registered(world, &name[FIELD.len() + 1..])).map_or(Ok(()), |name| {
        Err(format!(
            "it holds {name:?}, which that plugin does not register; raise its VERSION to drop it"
        ))
    })
}

/// An invariant: a component that is not registered would be missing from a save.
pub(crate) fn unsaved_component(world: &World) -> Option<String> {
    let name =
        world.get_resource::<Versions>().and_then(|_| unregistered_components(world).pop())?;
    Some(format!("a plugin uses the component {name}, and has not registered it"))
}

/// What plugins have asked for in this tick. They would ask again in a replay, so it is not recorded.
pub(crate) fn take_acts(world: &mut World) -> Vec<Act> {
    world.get_resource_mut::<Messages<Act>>().map_or(Vec::new(), |mut acts| acts.drain().collect())
}
