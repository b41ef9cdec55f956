use super::DISPATCH;

/// A convoy on `road.map`, for 12 s.
pub fn scenario(fields: &str) -> String {
    format!(
        "Scenario(\n version: 1,\n name: \"t\",\n map: \"road.map\",\n time_limit: 12,\n script: [\n  (when: At(0), then: {DISPATCH}),\n ],\n {fields}\n)\n"
    )
}
