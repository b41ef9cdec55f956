//! How the source is laid out.

mod circles;
