//! Which seed each round is played on.

use anyhow::Result;
use dragnet_scenario::Scenario;

/// So many bits stay exact in any reader of JSON, and are far too many to try.
const SEED_BITS: u32 = 53;

/// The scenario on the seed of the round after `last_seed`, or of the first. The seed decides
/// secrets such as the landing site, so unless one was given, nobody can foresee it.
pub(crate) fn seeded(scenario: &Scenario, last_seed: Option<u64>) -> Result<Scenario> {
    Ok(scenario.with_seed(match scenario.is_seed_given() {
        true => last_seed.map_or(scenario.seed(), |seed| seed.wrapping_add(1)),
        false => getrandom::u64()? >> (u64::BITS - SEED_BITS),
    }))
}
