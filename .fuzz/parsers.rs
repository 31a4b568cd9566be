#![no_main]

use std::sync::LazyLock;

use gvkguard::internals::fuzz;

static PARSER: LazyLock<fn(&[u8])> =
    LazyLock::new(|| match std::env::var("GVKGUARD_FUZZ").as_deref() {
        Ok("review") => fuzz::review,
        Ok("walker") => fuzz::walker,
        Ok("annotation") => fuzz::annotation,
        Ok("image") => fuzz::image,
        Ok("helm_record") => fuzz::helm_record,
        Ok("manifests") => fuzz::manifests,
        Ok("config") => fuzz::config,
        Ok("snapshot") => fuzz::snapshot,
        Ok("log") => fuzz::log,
        Ok("stored_manifest") => fuzz::stored_manifest,
        Ok("fixes") => fuzz::fixes,
        Ok("variables") => fuzz::variables,
        Ok("schema") => fuzz::schema,
        _ => panic!("run scripts/fuzz, which sets GVKGUARD_FUZZ"),
    });

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| PARSER(bytes));
