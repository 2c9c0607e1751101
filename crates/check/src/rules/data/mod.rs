//! ConfigMaps and Secrets. No message may show a value of theirs.

mod entries;
mod secret_type;

use crate::cases::Frame;

family![entries, secret_type];

const SECRET: Frame = Frame("{apiVersion: v1, kind: Secret, metadata: {name: a}}", "");
