//! How a request is refused.

use axum::Json;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use serde_json::json;

pub(super) const MAX_BODY_BYTES: usize = 64 << 10;

/// A refusal, which goes out as `{"error": …}`.
pub(crate) struct Fault(pub StatusCode, pub String);

impl IntoResponse for Fault {
    fn into_response(self) -> Response {
        let advice = match self.0 {
            StatusCode::UNAUTHORIZED => Some([(header::WWW_AUTHENTICATE, "Bearer")]),
            StatusCode::TOO_MANY_REQUESTS => Some([(header::RETRY_AFTER, "1")]),
            _ => None,
        };
        (self.0, advice, Json(json!({ "error": self.1 }))).into_response()
    }
}

impl From<axum::extract::rejection::BytesRejection> for Fault {
    fn from(rejection: axum::extract::rejection::BytesRejection) -> Self {
        match rejection.status() {
            StatusCode::PAYLOAD_TOO_LARGE => Self(
                rejection.status(),
                format!("the body is over the limit of {MAX_BODY_BYTES} bytes"),
            ),
            status => Self(status, rejection.body_text()),
        }
    }
}

pub(super) fn bad(cause: impl std::fmt::Display) -> Fault {
    Fault(StatusCode::BAD_REQUEST, cause.to_string())
}

pub(super) fn failed(cause: impl std::fmt::Display) -> Fault {
    Fault(StatusCode::INTERNAL_SERVER_ERROR, cause.to_string())
}
