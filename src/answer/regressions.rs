//! Which releases have a regression or a known issue: those with its cause, up to the fix in each stream.

use std::ops::Range;

use super::runs::releases_in;
use super::{Answer, Answers, Fix, Runs};
use crate::link::{Archive, Id, ProjectId, Regression, RegressionId, ReleaseId, Work};

/// One regression over all the releases of its project.
pub struct Course {
    pub regression: RegressionId,
    /// `None` for the releases that are not known to have it.
    pub spans: Runs<Option<Span>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Span {
    pub introduced_in: ReleaseId,
    /// The next release that has the fix.
    pub fixed_in: Option<ReleaseId>,
}

/// Those of a project that any release has, the newest first.
pub(super) fn courses(answers: &Answers, project: ProjectId) -> Vec<Course> {
    let regressions = answers.archive().regressions.of_project(project);
    let courses = regressions.iter().map(|&regression| Course {
        regression,
        spans: spans(answers, &answers.archive()[regression]),
    });
    let start = |course: &Course| {
        course
            .spans
            .iter()
            .find_map(|(_, span)| Some(span?.introduced_in))
    };
    let mut courses: Vec<_> = courses.filter(|it| start(it).is_some()).collect();
    courses.sort_by_cached_key(|it| std::cmp::Reverse(start(it)));
    courses
}

/// Those that the target has and the start lacks.
pub(super) fn between(
    answers: &Answers,
    from: ReleaseId,
    to: ReleaseId,
) -> Vec<(RegressionId, Span)> {
    let courses = answers.regressions(answers.archive()[to].project).iter();
    let new = courses.filter(|it| it.spans.at(from).is_none());
    new.filter_map(|it| Some((it.regression, it.spans.at(to)?)))
        .collect()
}

fn spans(answers: &Answers, regression: &Regression) -> Runs<Option<Span>> {
    let archive = answers.archive();
    let all = archive[regression.project].release_range();
    let (has_cause, fix) = (has_cause(answers, regression), fix(answers, regression));
    // A regression is known only by its fix, so it takes a "no". A known issue stands until something shows a fix.
    let is_open = |answer: Answer| match answer {
        Answer::No | Answer::Partly => true,
        Answer::Unknown => regression.is_known_issue(),
        Answer::Likely | Answer::Yes => false,
    };
    let mut is_affected = has_cause.zip(&fix, |has_cause, answer| has_cause && is_open(answer));
    let listings: Vec<_> = regression
        .listed_in
        .iter()
        .map(|&id| id..id.next())
        .collect();
    is_affected.update(&listings, |_| true);

    let mut spans = Runs::new(all.clone(), None);
    for (run, is_affected) in is_affected.iter() {
        let span = is_affected.then(|| Span {
            introduced_in: has_cause.run_of(run.start).0.start,
            fixed_in: first_with_the_fix(archive, &fix, run.end..all.end),
        });
        spans.push(run.start, span);
    }
    spans
}

/// A pre-release only where its stream has no final release with the fix.
fn first_with_the_fix(
    archive: &Archive,
    fix: &Runs<Answer>,
    later: Range<ReleaseId>,
) -> Option<ReleaseId> {
    let fixed = fix.within(later).filter(|(_, it)| *it == Answer::Yes);
    let mut shipped = fixed
        .flat_map(|(run, _)| releases_in(run))
        .filter(|&id| archive[id].is_shipped())
        .peekable();
    let first = *shipped.peek()?;
    let mut in_its_stream = shipped.take_while(|&id| archive[id].stream == archive[first].stream);
    in_its_stream
        .find(|&id| archive[id].is_final())
        .or(Some(first))
}

fn has_cause(answers: &Answers, regression: &Regression) -> Runs<bool> {
    let archive = answers.archive();
    let none = Runs::new(archive[regression.project].release_range(), false);
    let of_release = |&start: &ReleaseId| {
        let mut runs = none.clone();
        for range in from_release_on(archive, start) {
            runs.update(&[range], |_| true);
        }
        runs
    };
    let of_work = |work| answers_of(answers, regression.project, work).map(Answer::has_the_fix);
    let starts = regression.introduced_in.iter().chain(&regression.listed_in);
    let mut causes: Vec<_> = starts.map(of_release).collect();
    causes.extend(regression.blamed.iter().map(of_work));
    // A newer stream that lists the fix had the cause too, though it does not follow from the release that is named.
    if let (Some(&start), Some(Work::Changes(fixes))) =
        (regression.introduced_in.first(), regression.fixes.first())
        && !regression.is_known_issue()
    {
        for stream in fixes
            .iter()
            .filter_map(|&it| archive[archive[it].first_release].stream)
        {
            let releases = archive[stream].release_range();
            let is_after = |&id: &ReleaseId| {
                id > start && !archive[start].facts.came_after(&archive[id].facts)
            };
            causes.extend(releases_in(releases.clone()).find(is_after).map(|first| {
                let mut runs = none.clone();
                runs.update(&[first..releases.end], |_| true);
                runs
            }));
        }
    }
    Runs::reduce(&causes, &|a, b| a || b).unwrap_or(none)
}

/// What a patch brings stays in its stream and in the releases that follow from it. What any other release brings is in
/// every later one.
fn from_release_on(archive: &Archive, start: ReleaseId) -> Vec<Range<ReleaseId>> {
    let release = &archive[start];
    let end = match release.stream {
        Some(stream) if release.version.is_patch() => archive[stream].release_range().end,
        _ => return vec![start..archive[release.project].release_range().end],
    };
    [archive.lineage.descendants(start), &[start..end]].concat()
}

/// The weakest answer of all that has to be fixed, unless a version is declared to end it.
fn fix(answers: &Answers, regression: &Regression) -> Runs<Answer> {
    let archive = answers.archive();
    let all = archive[regression.project].release_range();
    let fixes = regression.fixes.iter();
    let mut fixes: Vec<_> = fixes
        .map(|it| answers_of(answers, regression.project, it))
        .collect();
    // What a release has while it lists the issue is not the fix, but perhaps the cause.
    fixes.retain(|it| {
        regression
            .listed_in
            .iter()
            .all(|&id| it.at(id) != Answer::Yes)
    });
    let weakest = Runs::reduce(&fixes, &Answer::min);
    let mut fix = weakest.unwrap_or_else(|| Runs::new(all.clone(), Answer::Unknown));
    if let Some(&last) = regression.fixed_in.iter().max() {
        // As with an advisory, a stream that is newer than every fixed version probably has the fix.
        fix.update(&[last..all.end], |it| it.max(Answer::Likely));
    }
    for range in regression
        .fixed_in
        .iter()
        .flat_map(|&id| from_release_on(archive, id))
    {
        fix.update(&[range], |_| Answer::Yes);
    }
    fix
}

fn answers_of(answers: &Answers, project: ProjectId, work: &Work) -> Runs<Answer> {
    let fix = match work {
        Work::Issue(issue) => answers.issue(*issue),
        Work::Changes(changes) => Fix::of_changes(answers, changes, &[]),
        Work::InGit(git_change) => Fix::of_git_change(answers, project, *git_change),
    };
    let unknown = || Runs::new(answers.archive()[project].release_range(), Answer::Unknown);
    fix.map(project)
        .map_or_else(unknown, |map| map.map(|it| it.answer))
}
