//! Refuses figures that no run can reach. Work grows with distances and counts, so a forged one could make it endless.

use std::fmt;

use serde::de::{Deserialize, Deserializer, Error, MapAccess, SeqAccess, Visitor};

/// In kilometres. Maps reach 8 from their centre.
pub const ON_THE_MAP: u32 = 100;
/// A player can drive on past the edge. This is as far as the longest run takes him.
pub const DRIVEN_OFF: u32 = 100_000;
/// Sums of such counts and ticks cannot overflow.
const MAX_WHOLE: u128 = 1 << 58;

/// Any value, which reads only if its figures are within bounds. It holds the value itself, if that is a float.
///
/// Two or three floats in a row are a point, within `REACH_KM` of the centre. With `COUNTS`, whole numbers are counts or ticks.
pub struct Bounded<const REACH_KM: u32 = ON_THE_MAP, const COUNTS: bool = true>(Option<f64>);

impl<'de, const REACH_KM: u32, const COUNTS: bool> Deserialize<'de> for Bounded<REACH_KM, COUNTS> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Self(None))
    }
}

impl<'de, const REACH_KM: u32, const COUNTS: bool> Visitor<'de> for Bounded<REACH_KM, COUNTS> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("plain data")
    }

    fn visit_f64<E: Error>(self, figure: f64) -> Result<Self, E> {
        // One on its own may be endless, which stands for "never" or "no limit".
        (!figure.is_nan()).then_some(Self(Some(figure))).ok_or_else(|| impossible(figure))
    }

    fn visit_u128<E: Error>(self, whole: u128) -> Result<Self, E> {
        (!COUNTS || whole <= MAX_WHOLE).then_some(self).ok_or_else(|| impossible(whole))
    }

    fn visit_u64<E: Error>(self, whole: u64) -> Result<Self, E> {
        self.visit_u128(whole.into())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Self, A::Error> {
        let (mut first, mut count) = ([None; 3], 0);
        while let Some(Self(figure)) = items.next_element()? {
            first.iter_mut().skip(count).take(1).for_each(|it| *it = figure);
            count += 1;
        }
        let is_beyond = |metres: f64, km: u32| metres.abs() > 1000.0 * f64::from(km);
        match (count, first) {
            (2, [Some(x), Some(z), _]) | (3, [Some(x), Some(_), Some(z)])
                if is_beyond(x, REACH_KM) || is_beyond(z, REACH_KM) =>
            {
                Err(impossible(format!("({x:e}, {z:e})")))
            }
            (3, [Some(_), Some(y), Some(_)]) if is_beyond(y, DRIVEN_OFF) => {
                Err(impossible(format!("{y:e}")))
            }
            _ => Ok(self),
        }
    }

    fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<Self, A::Error> {
        while fields.next_entry::<Self, Self>()?.is_some() {}
        Ok(self)
    }

    fn visit_i64<E>(self, _: i64) -> Result<Self, E> {
        Ok(self)
    }

    fn visit_bool<E>(self, _: bool) -> Result<Self, E> {
        Ok(self)
    }

    fn visit_str<E>(self, _: &str) -> Result<Self, E> {
        Ok(self)
    }

    fn visit_bytes<E>(self, _: &[u8]) -> Result<Self, E> {
        Ok(self)
    }

    fn visit_none<E>(self) -> Result<Self, E> {
        Ok(self)
    }
}

fn impossible<E: Error>(figure: impl fmt::Display) -> E {
    E::custom(format!("{figure} is a figure that no run can reach"))
}
