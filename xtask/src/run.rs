//! `gen` and `check`: arguments in, an exit status out.

use std::path::Path;
use std::process::ExitCode;

use defshader_codegen::project::{Project, stale_files, write_files};
use defshader_codegen::{Generator, Outcome, check_stage_files};

use crate::report::{MessageFormat, Progress, Report, count, describe};
use crate::{Check, Gen, Status, reflection, watch};

/// Runs the pipeline with a progress line, and shows what it found.
pub fn load(generator: &Generator, report: &mut Report) -> Outcome {
    let progress = Progress::new("checking shaders");
    let outcome = generator.check(|done, total| progress.show(done, total));
    drop(progress);
    report.show(&outcome.diagnostics);
    outcome
}

pub fn check(arguments: &Check, format: MessageFormat) -> Status {
    let mut report = Report::new(format, arguments.deny_warnings);
    if !arguments.stage_files.is_empty() {
        let progress = Progress::new("checking files");
        let show = |done, total| progress.show(done, total);
        let (diagnostics, tally) =
            check_stage_files(&arguments.stage_files, &arguments.targets, show);
        drop(progress);
        report.show(&diagnostics);
        return Ok(report.finish(&describe(tally)));
    }
    let generator = Generator::new(arguments.manifest.find()?).targets(arguments.targets.clone());
    let outcome = load(&generator, &mut report);
    Ok(report.finish(&describe(outcome.tally)))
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
    let mut artifacts = project.artifacts();
    artifacts.push(reflection::artifact(project));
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
