//! Public structs that may gain fields.

/// Declares a struct that hosts can read and cannot write out, so a new field breaks none of them.
/// Our own crates make one from its twin, which the `dragnet` library does not export.
macro_rules! growing {
    (
        $(#[$attribute:meta])*
        pub struct $name:ident from $twin:ident {
            $($(#[$field_attribute:meta])* pub $field:ident: $type:ty,)*
        }
    ) => {
        $(#[$attribute])*
        #[non_exhaustive]
        pub struct $name {
            $($(#[$field_attribute])* pub $field: $type,)*
        }

        pub struct $twin {
            $(pub $field: $type,)*
        }

        #[doc(hidden)]
        impl From<$twin> for $name {
            fn from($twin { $($field),* }: $twin) -> Self {
                Self { $($field),* }
            }
        }
    };
}
