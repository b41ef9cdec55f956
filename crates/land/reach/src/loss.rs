//! What a radio path loses, in decibels, by the Bullington method of ITU-R P.1812.

use libm::{exp, log10};

/// The Earth's radius, enlarged for the way that air bends radio waves.
const EARTH_RADIUS_KM: f64 = 8_930.776_786;
const LIGHT_M_PER_MICROSECOND: f64 = 299.8;

/// One path from end to end.
pub struct Profile {
    pub frequency_mhz: f64,
    pub length_km: f64,
    /// At even steps, both ends included. Inner points include what grows on them.
    pub ground_m: Vec<f64>,
    /// Each end's antenna, above its ground.
    pub antennas_m: [f64; 2],
}

/// The loss over one sharp edge, by its Fresnel parameter.
pub fn knife_edge_loss(v: f64) -> f64 {
    if v > -0.78 { 6.9 + 20.0 * log10(((v - 0.1) * (v - 0.1) + 1.0).sqrt() + v - 0.1) } else { 0.0 }
}

fn plane_earth_loss(length_m: f64, antennas_m: [f64; 2]) -> f64 {
    40.0 * log10(length_m) - 20.0 * log10(antennas_m[0] * antennas_m[1])
}

impl Profile {
    /// Low antennas lose more to the ground's reflection than to distance alone. That loss holds on
    /// a plain, so only the diffraction that a plain would not cause is added to it.
    pub fn total_loss(&self) -> f64 {
        let diffraction = self.diffraction_loss();
        let antennas_m = self.effective_heights();
        let plain = Self { ground_m: vec![0.0; self.ground_m.len()], antennas_m, ..*self };
        let over_ground = plane_earth_loss(self.length_km * 1000.0, antennas_m)
            + (diffraction - plain.diffraction_loss()).max(0.0);
        over_ground.max(self.free_space_loss() + diffraction)
    }

    /// Each antenna's height over the smoothed earth: the straight line that fits the ground best,
    /// and is at neither end above it. So a hill under an antenna adds range, and one between never does.
    fn effective_heights(&self) -> [f64; 2] {
        let (ground, steps) = (&self.ground_m, (self.ground_m.len() - 1) as f64);
        let (mut area, mut moment) = (0.0, 0.0);
        for (step, pair) in ground.windows(2).enumerate() {
            let (near, far) = (step as f64 / steps, (step + 1) as f64 / steps);
            area += (pair[0] + pair[1]) / steps;
            moment += (pair[1] * (2.0 * far + near) + pair[0] * (far + 2.0 * near)) / steps;
        }
        let (tops, smooth) = (self.ends(), [2.0 * area - moment, moment - area]);
        [0, 1].map(|end| (tops[end] - smooth[end]).max(self.antennas_m[end]))
    }

    pub fn free_space_loss(&self) -> f64 {
        let ([from, to], run) = (self.ends(), self.length_km);
        let rise = (to - from) / 1000.0;
        32.4 + 20.0 * log10(self.frequency_mhz) + 10.0 * log10(run * run + rise * rise)
    }

    pub fn diffraction_loss(&self) -> f64 {
        let ([from, to], length) = (self.ends(), self.length_km);
        let wavelength = LIGHT_M_PER_MICROSECOND / self.frequency_mhz;
        let fresnel = |(along, height): (f64, f64)| {
            let over_line = height - (from * (length - along) + to * along) / length;
            over_line * (0.002 * length / (wavelength * along * (length - along))).sqrt()
        };
        let highest = |measure: &dyn Fn((f64, f64)) -> f64| {
            self.inner_points().map(measure).fold(f64::MIN, f64::max)
        };
        let rise = highest(&|(along, height)| (height - from) / along);
        let v = if rise <= (to - from) / length {
            highest(&fresnel)
        } else {
            // The horizons seen from the two ends cross at one edge that stands for all.
            let rise_back = highest(&|(along, height)| (height - to) / (length - along));
            let along = (to - from + rise_back * length) / (rise + rise_back);
            fresnel((along, from + rise * along))
        };
        let edge = knife_edge_loss(v);
        edge + (1.0 - exp(-edge / 6.0)) * (10.0 + 0.02 * length)
    }

    fn ends(&self) -> [f64; 2] {
        [
            self.ground_m[0] + self.antennas_m[0],
            self.ground_m[self.ground_m.len() - 1] + self.antennas_m[1],
        ]
    }

    /// Distance, and height with the Earth's bulge.
    fn inner_points(&self) -> impl Iterator<Item = (f64, f64)> {
        let steps = self.ground_m.len() - 1;
        (1..steps).map(move |step| {
            let along = self.length_km * step as f64 / steps as f64;
            (
                along,
                self.ground_m[step] + 500.0 * along * (self.length_km - along) / EARTH_RADIUS_KM,
            )
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_knife_edge_loses_its_published_figures() {
        for (v, loss) in [(-0.78, 0.0), (0.0, 6.03), (1.0, 13.93), (2.0, 19.04)] {
            assert!((knife_edge_loss(v) - loss).abs() < 0.005, "J({v})");
        }
    }

    #[test]
    fn the_itu_validation_profile_loses_its_published_figures() {
        let ground_m = vec![754.4, 764.4, 739.9, 695.3, 644.3, 610.3];
        let profile =
            Profile { frequency_mhz: 95.3, length_km: 1.0, ground_m, antennas_m: [60.0, 7.0] };
        assert!(
            (profile.free_space_loss() - 72.147).abs() < 0.001,
            "{}",
            profile.free_space_loss()
        );
        assert!(
            (profile.diffraction_loss() - 15.343).abs() < 0.001,
            "{}",
            profile.diffraction_loss()
        );
    }

    #[test]
    fn a_hill_under_an_antenna_adds_range_and_an_even_slope_or_a_ridge_does_not() {
        let loss = |height: fn(f64) -> f64| {
            let ground_m = (0..=200).map(|step| height(f64::from(step) * 50.0)).collect();
            Profile { frequency_mhz: 45.0, length_km: 10.0, ground_m, antennas_m: [30.0, 2.0] }
                .total_loss()
        };
        let plain = loss(|_| 10.0);
        assert!((plain - 124.4).abs() < 0.1, "{plain}");
        assert!((loss(|along| 10.0 + along / 25.0) - plain).abs() < 0.1);
        assert!(loss(|along| (410.0 - (along - 5000.0).abs() / 2.0).max(10.0)) > plain);
        let from_a_hill = loss(|along| (410.0 - along / 2.0).max(10.0));
        assert!((88.0..98.0).contains(&from_a_hill), "{from_a_hill}");
    }

    #[test]
    fn two_backpack_radios_on_a_plain_lose_120_db_over_2_km() {
        let profile = Profile {
            frequency_mhz: 45.0,
            length_km: 2.0,
            ground_m: vec![10.0; 41],
            antennas_m: [2.0; 2],
        };
        assert!((profile.total_loss() - 120.0).abs() < 0.01);
    }
}
