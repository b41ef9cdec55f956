//! Saves and recordings that were changed on purpose.
