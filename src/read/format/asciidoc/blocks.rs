//! Which nodes the parser's blocks become. Its sections nest, and a document's headings stand among its other blocks.

use std::ops::Range;

use asciidoc_parser::HasSpan;
use asciidoc_parser::blocks::{
    AdmonitionVariant, Block, CompoundDelimitedContext, IsBlock, ListBlock, ListItem,
    ListItemMarker, ListType, MediaBlock, MediaType, SimpleBlockStyle, TableBlock,
    TableCellContent,
};
use asciidoc_parser::content::Content;

use super::Reader;
use crate::model::diagnostic::Result;
use crate::read::format::{Alert, Alignment, DEEPEST_HEADING, Kind};

impl<'a> Reader<'a, '_> {
    pub(super) fn blocks<'b>(&mut self, blocks: impl Iterator<Item = &'b Block<'b>>) -> Result<()> {
        for block in blocks {
            self.block(block)?;
        }
        Ok(())
    }

    fn block<'b>(&mut self, block: &'b Block<'b>) -> Result<()> {
        if block.declared_style() == Some("comment") || &*block.raw_context() == "comment" {
            return Ok(());
        }
        let source = self.source(block.span());
        if let Some(title) = block.title() {
            self.builder.open(Kind::Paragraph, source.clone())?;
            self.rendered_in(Kind::Strong, title, &source)?;
            self.builder.close()?;
        }
        match block {
            Block::Section(section) => {
                let level = DEEPEST_HEADING.min(section.level() as u8).max(1);
                let source = self.source(section.section_title_source());
                self.rendered_in(Kind::Heading(level), section.section_title(), &source)?;
                self.blocks(section.child_blocks())
            }
            Block::Preamble(preamble) => self.blocks(preamble.child_blocks()),
            Block::Simple(simple) if simple.style() == SimpleBlockStyle::Paragraph => {
                self.spans_in(Kind::Paragraph, simple.content(), &source)
            }
            Block::Simple(simple) => self.code(block, simple.content(), source),
            Block::RawDelimited(raw) => match &*raw.raw_context() {
                "pass" => self.builder.leaf(
                    Kind::HtmlBlock(raw.content().original().data().to_owned().into()),
                    source,
                ),
                _ => self.code(block, raw.content(), source),
            },
            Block::CompoundDelimited(open)
                if open.context_kind() != CompoundDelimitedContext::Sidebar =>
            {
                self.blocks(open.child_blocks())
            }
            Block::CompoundDelimited(sidebar) => {
                self.container(Kind::Quote, None, sidebar.child_blocks(), source)
            }
            Block::Admonition(note) => self.container(
                Kind::Alert(alert(note.variant())),
                note.content(),
                note.child_blocks(),
                source,
            ),
            Block::Quote(quote) => {
                self.container(
                    Kind::Quote,
                    quote.content(),
                    quote.child_blocks(),
                    source.clone(),
                )?;
                for credit in quote.attribution().into_iter().chain(quote.citetitle()) {
                    self.rendered_in(Kind::Paragraph, credit, &source)?;
                }
                Ok(())
            }
            Block::List(list) => self.list(list, source),
            Block::ListItem(item) => self.item(item),
            Block::Table(table) => self.table(table, source),
            Block::Media(media) => self.media(media, source),
            Block::Break(_) => self.builder.leaf(Kind::Rule, source),
            _ => Ok(()),
        }
    }

    fn container<'b>(
        &mut self,
        kind: Kind<'a>,
        words: Option<&Content>,
        blocks: impl Iterator<Item = &'b Block<'b>>,
        source: Range<usize>,
    ) -> Result<()> {
        self.builder.open(kind, source.clone())?;
        if let Some(words) = words {
            self.spans_in(Kind::Paragraph, words, &source)?;
        }
        self.blocks(blocks)?;
        self.builder.close()
    }

    fn code<'b>(
        &mut self,
        block: &'b Block<'b>,
        code: &Content,
        source: Range<usize>,
    ) -> Result<()> {
        let language = block
            .attrlist()
            .and_then(|list| list.named_or_positional_attribute("language", 2));
        let language = Some(
            language
                .map_or("", |language| language.value())
                .to_owned()
                .into(),
        );
        let code = format!("{}\n", code.original().data());
        self.builder
            .text_in(Kind::CodeBlock { language }, code, source)
    }

    fn list<'b>(&mut self, list: &'b ListBlock<'b>, source: Range<usize>) -> Result<()> {
        let start = match list.type_() {
            ListType::Ordered | ListType::Callout => {
                Some(list.start().map_or(1, i64::unsigned_abs))
            }
            _ => None,
        };
        let items: Vec<_> = list.child_blocks().collect();
        for run in items.chunk_by(|a, b| as_heading(a).is_none() && as_heading(b).is_none()) {
            if let Some((term, item)) = as_heading(run[0]) {
                self.spans_in(
                    Kind::Heading(DEEPEST_HEADING),
                    &term,
                    &self.source(item.span()),
                )?;
                self.blocks(item.child_blocks())?;
            } else {
                self.container(
                    Kind::List { start },
                    None,
                    run.iter().copied(),
                    source.clone(),
                )?;
            }
        }
        Ok(())
    }

    fn item<'b>(&mut self, item: &'b ListItem<'b>) -> Result<()> {
        let source = self.source(item.span());
        self.builder.open(Kind::Item, source.clone())?;
        if let Some(is_done) = item.checkbox() {
            self.builder
                .leaf(Kind::Checkbox { is_done }, source.clone())?;
        }
        if let ListItemMarker::DefinedTerm { term, .. } = item.list_item_marker() {
            self.spans_in(Kind::Strong, &term, &source)?;
            self.builder.leaf(Kind::Text(": ".into()), source.clone())?;
        }
        let mut blocks = item.child_blocks().peekable();
        if let Some(Block::Simple(words)) = blocks.next_if(|block| is_bare_paragraph(block)) {
            self.spans(words.content().inlines(), &source)?;
        }
        self.blocks(blocks)?;
        self.builder.close()
    }

    fn table<'b>(&mut self, table: &'b TableBlock<'b>, source: Range<usize>) -> Result<()> {
        let columns = vec![Alignment::Left; table.columns().len()];
        self.builder.open(Kind::Table(columns), source.clone())?;
        let header = table.header_row().map(|row| (Kind::HeaderRow, row));
        let others = table.body_rows().iter().chain(table.footer_row());
        for (kind, row) in header.into_iter().chain(others.map(|row| (Kind::Row, row))) {
            self.builder.open(kind, source.clone())?;
            for cell in row.cells() {
                match cell.content() {
                    TableCellContent::Simple(words) => self.spans_in(Kind::Cell, words, &source)?,
                    TableCellContent::AsciiDoc(cell) => {
                        self.container(Kind::Cell, None, cell.blocks().iter(), source.clone())?
                    }
                }
            }
            self.builder.close()?;
        }
        self.builder.close()
    }

    /// A film or a sound is a link to it.
    fn media<'b>(&mut self, media: &'b MediaBlock<'b>, source: Range<usize>) -> Result<()> {
        let url = media.resolved_target().to_owned();
        let description = media
            .macro_attrlist()
            .named_or_positional_attribute("alt", 1);
        let (kind, words) = match media.type_() {
            MediaType::Image => (
                Kind::Image(url.into()),
                description.map_or("", |it| it.value()).to_owned(),
            ),
            _ => (Kind::Link(url.clone().into()), url),
        };
        self.builder.open(Kind::Paragraph, source.clone())?;
        self.builder.text_in(kind, words, source)?;
        self.builder.close()
    }
}

/// A label with no words of its own heads what follows it, as `Bug Fixes::` does a list.
fn as_heading<'b>(block: &'b Block<'b>) -> Option<(Content<'b>, &'b ListItem<'b>)> {
    let Block::ListItem(item) = block else {
        return None;
    };
    match (item.list_item_marker(), item.child_blocks().next()) {
        (ListItemMarker::DefinedTerm { term, .. }, Some(Block::List(_))) => Some((term, item)),
        _ => None,
    }
}

fn is_bare_paragraph(block: &Block) -> bool {
    matches!(block, Block::Simple(simple) if simple.style() == SimpleBlockStyle::Paragraph)
        && block.title().is_none()
}

fn alert(variant: AdmonitionVariant) -> Alert {
    match variant {
        AdmonitionVariant::Note => Alert::Note,
        AdmonitionVariant::Tip => Alert::Tip,
        AdmonitionVariant::Important => Alert::Important,
        AdmonitionVariant::Warning => Alert::Warning,
        AdmonitionVariant::Caution => Alert::Caution,
    }
}
