//! ConfigMaps and Secrets. No message may show a value of theirs.

mod entries;
mod secret_type;

family![entries, secret_type];

const SECRET: crate::cases::Frame = crate::cases::Frame("{apiVersion: v1, kind: Secret, metadata: {name: a}}", "");
