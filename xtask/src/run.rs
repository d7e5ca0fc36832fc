//! `gen` and `check`: arguments in, an exit status out.

use std::path::Path;
use std::process::ExitCode;
use std::{panic, thread};

use defshader_codegen::project::{Project, stale_files, write_files};
use defshader_codegen::{Generator, Outcome, check_stage_files};

use crate::driver::Driver;
use crate::report::{MessageFormat, Progress, Report, count, describe};
use crate::{Check, Gen, Status, WrongCall, reflection, watch};

/// Runs the pipeline with a progress line, and shows what it found.
fn load(generator: &Generator, report: &mut Report) -> Outcome {
    let progress = Progress::new("checking shaders");
    let outcome = generator.check(|done, total| progress.show(done, total));
    drop(progress);
    report.show(&outcome.diagnostics);
    outcome
}

pub fn check(arguments: &Check, format: MessageFormat) -> Status {
    let Check { manifest, stage_files, targets, deny_warnings, .. } = arguments;
    let mut report = Report::new(format, *deny_warnings);
    let mut driver = arguments.driver.then(Driver::default);
    let (tally, unit) = if stage_files.is_empty() {
        let outcome = load(&Generator::new(manifest.find()?).targets(targets.clone()), &mut report);
        if let Some((driver, project)) = driver.as_mut().zip(outcome.project) {
            driver.link_all(&project);
        }
        (outcome.tally, "program")
    } else if driver.is_some() && !targets.is_empty() {
        let message =
            "the driver gets lone files as they are, so `--driver` cannot take a `--target`";
        return Err(WrongCall(message.into()));
    } else {
        let progress = Progress::new("checking files");
        let (diagnostics, tally) =
            check_stage_files(stage_files, targets, |done, total| progress.show(done, total));
        drop(progress);
        report.show(&diagnostics);
        if let Some(driver) = driver.as_mut().filter(|_| !report.failed()) {
            driver.compile_all(stage_files);
        }
        (tally, "stage")
    };
    let Some(driver) = driver else { return Ok(report.finish(&describe(tally))) };
    report.show(&driver.diagnostics);
    Ok(report.finish(&format!(
        "the driver took {}; {}",
        count(driver.accepted, unit),
        describe(tally)
    )))
}

pub fn generate(arguments: &Gen, format: MessageFormat) -> Status {
    let manifest = arguments.manifest.find()?;
    if arguments.watch {
        watch::forever(&manifest, arguments, format);
    }
    let mut report = Report::new(format, arguments.deny_warnings);
    let outcome = load(&Generator::new(manifest), &mut report);
    Ok(finish_generating(&outcome, arguments, report))
}

pub fn finish_generating(outcome: &Outcome, arguments: &Gen, mut report: Report) -> ExitCode {
    let Some(project) = outcome.project.as_ref().filter(|_| !report.failed()) else {
        return report.finish("nothing was written");
    };
    let folder = arguments.out.as_ref().unwrap_or(&outcome.out);
    let summary = write(project, folder, arguments.check, &mut report);
    report.finish(&summary)
}

fn write(project: &Project, folder: &Path, only_compare: bool, report: &mut Report) -> String {
    let artifacts = thread::scope(|scope| {
        let reflection = scope.spawn(|| reflection::artifact(project));
        let mut artifacts = project.artifacts();
        artifacts.push(reflection.join().unwrap_or_else(|cause| panic::resume_unwind(cause)));
        artifacts
    });
    let shaders = count(project.shaders.len(), "shader");
    let up_to_date = format!("{shaders}; {} is up to date", folder.display());
    if only_compare {
        let stale = stale_files(folder, &artifacts);
        report.show(&stale);
        return if stale.is_empty() {
            up_to_date
        } else {
            "run `gen` to bring them up to date".into()
        };
    }
    match write_files(folder, &artifacts) {
        Ok(0) => up_to_date,
        Ok(changed) => {
            format!("{shaders}; {} changed in {}", count(changed, "file"), folder.display())
        }
        Err(failures) => {
            report.show(&failures);
            format!("{} is not up to date", folder.display())
        }
    }
}
