//! A release's notes as Markdown that stands on its own, whatever format they were written in.

use std::io;

use htmd::element_handler::{HandlerResult, Handlers};
use htmd::options::{BulletListMarker, Options};
use htmd::{Element, HtmlToMarkdown};

use super::View;
use super::blocks::Levels;
use super::html::Html;
use super::rich::Origin;
use crate::link::ReleaseId;
use crate::model::notes::Block;
use crate::site::urls::outline;

impl View<'_> {
    pub fn markdown(&self, id: ReleaseId) -> io::Result<String> {
        let options = Options {
            bullet_list_marker: BulletListMarker::Dash,
            ul_bullet_spacing: 1,
            ol_number_spacing: 1,
            ..Options::default()
        };
        let converter = HtmlToMarkdown::builder()
            .options(options)
            .add_handler(vec!["del", "s", "strike"], struck_through)
            .add_handler(vec!["input"], checkbox)
            .build();
        converter.convert(self.portable_html(id).as_str())
    }

    fn portable_html(&self, id: ReleaseId) -> Html<'_> {
        let (linker, has_host) = (self.linker(), self.config.base_url.has_host());
        let mut out = Html::new(self.config.base_url.as_str());
        let mut levels = Levels::default();
        let mut label = None;
        for placed in outline(self.archive, id) {
            let origin = Origin {
                note: placed.note,
                release: Some(id),
            };
            let write = |out: &mut Html, tag: &str, rich| {
                linker.write_portable(out.markup(&format!("<{tag}>")), rich, origin, has_host);
                out.markup(&format!("</{tag}>"));
            };
            match placed.block {
                Block::Heading(heading) => {
                    write(
                        &mut out,
                        &format!("h{}", levels.open(heading.level)),
                        &heading.title.rich,
                    );
                }
                Block::Prose(prose) if prose.is_label => label = Some(&prose.rich),
                Block::Prose(prose) => write(&mut out, "div", &prose.rich),
                Block::FoldStart(summary) => write(&mut out, "p", summary),
                Block::FoldEnd => {}
                Block::Changes { entries, start } => {
                    if let Some(label) = label {
                        linker.write_portable(out.markup("<ul><li>"), label, origin, has_host);
                    }
                    out.markup(&start.map_or("<ul>".into(), |it| format!("<ol start=\"{it}\">")));
                    for entry in entries {
                        write(&mut out, "li", &entry.body);
                    }
                    out.markup(if start.is_some() { "</ol>" } else { "</ul>" });
                    if label.take().is_some() {
                        out.markup("</li></ul>");
                    }
                }
            }
        }
        out
    }
}

fn struck_through(handlers: &dyn Handlers, element: &Element) -> Option<HandlerResult> {
    let words = handlers
        .walk_children(element.node, element.context)
        .content;
    Some(
        words
            .replacen(words.trim(), &format!("~~{}~~", words.trim()), 1)
            .into(),
    )
}

fn checkbox(_: &dyn Handlers, element: &Element) -> Option<HandlerResult> {
    let is_done = element.node.attr("checked").is_some();
    Some(if is_done { "[x] " } else { "[ ] " }.into())
}
