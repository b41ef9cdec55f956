//! The compound whose inmates are counted, as it is written.

use dragnet_core::{Checker, Seconds};
use dragnet_script::MAX_SECONDS;
use dragnet_sim::{Custody, Setup};
use serde::Deserialize;

#[derive(Clone, Debug, Deserialize)]
#[serde(rename = "Custody", deny_unknown_fields)]
pub(crate) struct WrittenCustody {
    compound: String,
    roll_call: Option<Seconds>,
}

const USUAL_ROLL_CALL: Seconds = Seconds(300.0);

impl WrittenCustody {
    /// The compounds must be in the setup's map already.
    pub fn read(&self, checker: &mut Checker, setup: &Setup) -> Option<Custody> {
        let (compounds, name) = (&setup.map.scenery().compounds, self.compound.clone());
        let roll_call = self.roll_call.unwrap_or(USUAL_ROLL_CALL);
        checker.one_of("compound", ("compound", &name), compounds.iter().map(|it| &it.name));
        checker.range("roll_call", roll_call.0, 5.0..=MAX_SECONDS);
        let compound = compounds.iter().find(|it| it.name == name)?;
        Some(Custody { name, centre: compound.centre, half_size: compound.half_size(), roll_call })
    }
}
