//! A deserializer that makes values up, and notes what it was asked for.
//!
//! Each pass takes the parts that are not yet known first, so an error only ends that pass.
//! `serde-reflection` cannot do this job: it refuses free-form values, and tells types apart by name.

use serde::de::value::Error;
use serde::de::{
    DeserializeOwned, DeserializeSeed, Deserializer, EnumAccess, Error as _, IntoDeserializer,
    MapAccess, SeqAccess, VariantAccess, Visitor,
};

use super::shape::{Named, Shape};

type Names = &'static [&'static str];

impl Shape {
    /// Deserialises made-up values of a type until every field and variant has been asked for.
    pub fn of<T: DeserializeOwned>() -> Self {
        Self::traced(|tracer| _ = T::deserialize(tracer))
    }

    fn traced(pass: fn(Tracer)) -> Self {
        let mut shape = Self::Unknown;
        loop {
            let before = shape.clone();
            pass(Tracer { shape: &mut shape, within: &mut Vec::new() });
            if shape == before {
                return shape;
            }
        }
    }
}

struct Tracer<'a> {
    shape: &'a mut Shape,
    /// The structs and enums that this value is inside.
    within: &'a mut Vec<(&'static str, Names)>,
}

/// The parts of a list, a map, a tuple or a struct.
struct Parts<'a> {
    /// The next one is the last.
    left: Vec<(Option<&'static str>, &'a mut Shape)>,
    within: &'a mut Vec<(&'static str, Names)>,
}

struct Variant<'a>(&'static str, Tracer<'a>);

impl<'a> Tracer<'a> {
    fn begin(&mut self, blank: impl FnOnce() -> Shape) {
        if *self.shape == Shape::Unknown {
            *self.shape = blank();
        }
    }

    /// A collection that is known is left empty, so that nothing in it can be refused.
    fn parts(self) -> Parts<'a> {
        let is_known = self.shape.is_complete();
        let mut left: Vec<_> = match self.shape {
            Shape::Tuple(items) => items.iter_mut().map(|item| (None, item)).collect(),
            Shape::Struct(named) | Shape::Enum(named) => {
                let mut all: Vec<_> = named.iter_mut().map(|it| (Some(it.0), &mut it.1)).collect();
                all.sort_by_key(|part| part.1.is_complete());
                all
            }
            Shape::Option(inner) | Shape::List(inner) if !is_known => vec![(None, &mut **inner)],
            Shape::Map(pair) if !is_known => pair.iter_mut().map(|it| (None, it)).collect(),
            _ => Vec::new(),
        };
        left.reverse();
        Parts { left, within: self.within }
    }

    fn enter<T>(
        mut self,
        (name, names): (&'static str, Names),
        blank: fn(Named) -> Shape,
        visit: impl FnOnce(Parts) -> Result<T, Error>,
    ) -> Result<T, Error> {
        if self.within.contains(&(name, names)) {
            *self.shape = Shape::Plain("itself");
            return Err(Error::custom("it holds itself"));
        }
        self.begin(|| blank(names.iter().map(|name| (*name, Shape::Unknown)).collect()));
        self.within.push((name, names));
        let value = visit(Tracer { shape: self.shape, within: self.within }.parts());
        self.within.pop();
        value
    }
}

impl Parts<'_> {
    fn next(&mut self) -> Option<Tracer<'_>> {
        Some(Tracer { shape: self.left.pop()?.1, within: self.within })
    }
}

macro_rules! plain {
    ($($method:ident $word:literal $visit:ident $($value:expr)?;)*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
            *self.shape = Shape::Plain($word);
            visitor.$visit($($value)?)
        }
    )*};
}

impl<'de> Deserializer<'de> for Tracer<'_> {
    type Error = Error;

    plain! {
        deserialize_any "any" visit_bool true;
        deserialize_ignored_any "any" visit_unit;
        deserialize_unit "()" visit_unit;
        deserialize_bool "bool" visit_bool true;
        deserialize_u8 "u8" visit_u8 1;
        deserialize_u16 "u16" visit_u16 1;
        deserialize_u32 "u32" visit_u32 1;
        deserialize_u64 "u64" visit_u64 1;
        deserialize_u128 "u128" visit_u128 1;
        deserialize_i8 "i8" visit_i8 1;
        deserialize_i16 "i16" visit_i16 1;
        deserialize_i32 "i32" visit_i32 1;
        deserialize_i64 "i64" visit_i64 1;
        deserialize_f32 "f32" visit_f32 1.0;
        deserialize_f64 "f64" visit_f64 1.0;
        deserialize_char "text" visit_char 'a';
        deserialize_str "text" visit_str "a";
        deserialize_string "text" visit_str "a";
        deserialize_identifier "text" visit_str "a";
        deserialize_bytes "bytes" visit_bytes &[];
        deserialize_byte_buf "bytes" visit_bytes &[];
    }

    fn is_human_readable(&self) -> bool {
        false
    }

    fn deserialize_unit_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        visitor: V,
    ) -> Result<V::Value, Error> {
        self.deserialize_unit(visitor)
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        visitor: V,
    ) -> Result<V::Value, Error> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_option<V: Visitor<'de>>(mut self, visitor: V) -> Result<V::Value, Error> {
        self.begin(|| Shape::Option(Box::default()));
        match self.parts().next() {
            Some(inner) => visitor.visit_some(inner),
            None => visitor.visit_none(),
        }
    }

    fn deserialize_seq<V: Visitor<'de>>(mut self, visitor: V) -> Result<V::Value, Error> {
        self.begin(|| Shape::List(Box::default()));
        visitor.visit_seq(self.parts())
    }

    fn deserialize_map<V: Visitor<'de>>(mut self, visitor: V) -> Result<V::Value, Error> {
        self.begin(|| Shape::Map(Box::default()));
        visitor.visit_map(self.parts())
    }

    fn deserialize_tuple<V: Visitor<'de>>(
        mut self,
        length: usize,
        visitor: V,
    ) -> Result<V::Value, Error> {
        self.begin(|| Shape::Tuple(vec![Shape::Unknown; length]));
        visitor.visit_seq(self.parts())
    }

    fn deserialize_tuple_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        length: usize,
        visitor: V,
    ) -> Result<V::Value, Error> {
        self.deserialize_tuple(length, visitor)
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        fields: Names,
        visitor: V,
    ) -> Result<V::Value, Error> {
        self.enter((name, fields), Shape::Struct, |parts| visitor.visit_map(parts))
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        name: &'static str,
        variants: Names,
        visitor: V,
    ) -> Result<V::Value, Error> {
        self.enter((name, variants), Shape::Enum, |mut parts| {
            let name = parts.left.last().and_then(|part| part.0).unwrap_or_default();
            visitor.visit_enum(Variant(name, parts.next().ok_or(Error::custom("no variant"))?))
        })
    }
}

impl<'de> SeqAccess<'de> for Parts<'_> {
    type Error = Error;

    fn next_element_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Error> {
        self.next().map(|item| seed.deserialize(item)).transpose()
    }
}

impl<'de> MapAccess<'de> for Parts<'_> {
    type Error = Error;

    fn next_key_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Error> {
        match self.left.last() {
            Some((Some(field), _)) => seed.deserialize(field.into_deserializer()).map(Some),
            _ => self.next_element_seed(seed),
        }
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Error> {
        self.next_element_seed(seed)?.ok_or(Error::custom("no value"))
    }
}

impl<'de> EnumAccess<'de> for Variant<'_> {
    type Error = Error;
    type Variant = Self;

    fn variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<(S::Value, Self), Error> {
        Ok((seed.deserialize(IntoDeserializer::<Error>::into_deserializer(self.0))?, self))
    }
}

impl<'de> VariantAccess<'de> for Variant<'_> {
    type Error = Error;

    fn unit_variant(self) -> Result<(), Error> {
        serde::Deserialize::deserialize(self.1)
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, Error> {
        seed.deserialize(self.1)
    }

    fn tuple_variant<V: Visitor<'de>>(self, length: usize, visitor: V) -> Result<V::Value, Error> {
        self.1.deserialize_tuple(length, visitor)
    }

    fn struct_variant<V: Visitor<'de>>(self, fields: Names, visitor: V) -> Result<V::Value, Error> {
        self.1.deserialize_struct(self.0, fields, visitor)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use serde::{Deserialize, Serialize};

    use super::*;

    #[derive(Serialize, Deserialize)]
    enum Plan {
        Wait,
        Then(Box<Plan>),
        Go { to: Option<(f32, Gait)>, by: BTreeMap<String, Vec<Gait>> },
    }

    #[derive(Serialize, Deserialize)]
    enum Gait {
        Walk,
        Run(u8),
    }

    #[test]
    fn every_variant_is_found_at_any_depth_and_a_type_may_hold_itself() {
        let (shape, gait) = (Shape::of::<Plan>(), "enum {Walk, Run: u8}");
        let go = format!("{{to: (f32, {gait})?, by: [text => [{gait}]]}}");
        assert_eq!(shape.to_string(), format!("enum {{\n  Wait\n  Then: itself\n  Go: {go}\n}}"));
        assert!(shape.is_complete());
    }
}
