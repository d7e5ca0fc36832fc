//! Any text through the front end. The first byte picks the stage, and the second the target.
//!
//! Besides not panicking: naga must take what the checker takes, and what is printed for a target
//! must pass as that version.
#![no_main]

use std::sync::Arc;

use defshader_glsl::{
    Checked, Code, Input, Outcome, Placement, SourceId, Stage, Version, check, link,
};

fn checked(stage: Stage, target: Option<Version>, text: &Arc<str>) -> Outcome<Checked> {
    let outcome = check(&Input { stage, pieces: &[SourceId(0)], target, constants: &[] }, text);
    for found in &outcome.diagnostics {
        assert!(
            text.get(found.span.start as usize..found.span.end as usize).is_some(),
            "{found:?}"
        );
        assert_ne!(found.code, Code::Naga, "{found:?}");
    }
    outcome
}

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let [stage, target, text @ ..] = data else { return };
    let stage = Stage::ALL[usize::from(*stage) % Stage::ALL.len()];
    let target = Version::ALL.get(usize::from(*target) % 16).copied();
    let Some(accepted) = checked(stage, target, &String::from_utf8_lossy(text).into()).value else {
        return;
    };
    let (Some(target), Some(program)) = (target, link(&[&accepted]).value) else { return };
    let printed =
        format!("{}\n{}", target.directive(), program.print(&Placement::default())[0].text);
    let again = checked(stage, None, &printed.as_str().into());
    assert!(
        again.value.is_some() || again.diagnostics[0].code == Code::Limit,
        "{printed}\n{:?}",
        again.diagnostics
    );
});
