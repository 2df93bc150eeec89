//! Finds the form in which an attachment cannot run script on the site's origin. A static host takes a file's type from
//! its name and sends no header that we choose, so only the name and the bytes can make it safe.

use std::io::BufReader;

use svg_hush::{Filter, data_url_filter};

use crate::model::diagnostic::Diagnostic;
use crate::model::slug;
use crate::model::text::pattern;
use crate::read::source::File;
use crate::site::urls::Form;

/// An image is cleaned in memory.
const MAX_SVG_BYTES: u64 = 16 << 20;

/// `start` is the first part of the file's text.
pub fn form_of(file: &File, start: &str) -> (Form, Option<Diagnostic>) {
    // The name that it is published under is the one that counts.
    let name = slug::file_slug(file.base_name());
    if name.ends_with(".svg") {
        return match cleaned_svg(file) {
            Ok(bytes) => (Form::Cleaned(bytes), None),
            Err(cause) => {
                let message = format!(
                    "this SVG image is published as plain text, because relsite could not sanitize it to remove scripts: {cause}"
                );
                let remedy = "save the image again as plain SVG, or as PNG";
                (Form::PlainText, Some(Diagnostic::warning(message, remedy)))
            }
        };
    }
    if can_run_script(&name, start) {
        (Form::PlainText, None)
    } else {
        (Form::AsItIs, None)
    }
}

fn cleaned_svg(file: &File) -> Result<Vec<u8>, String> {
    if file.stamp.length > MAX_SVG_BYTES {
        return Err("the file is larger than the limit of 16 MiB".into());
    }
    let source = file.open().map_err(|error| error.message)?;
    let mut filter = Filter::new();
    filter.set_data_url_filter(data_url_filter::allow_standard_images);
    let mut cleaned = Vec::new();
    match filter.filter(BufReader::new(source), &mut cleaned) {
        Ok(()) => Ok(cleaned),
        Err(svg_hush::FError::Reader(error)) => Err(error.to_string()),
        Err(svg_hush::FError::Writer(error)) => Err(error.to_string()),
    }
}

/// Whether a browser could show the file as HTML or XML, or a host could run it. A host goes by the last extension that
/// it knows. Where it knows none, it or the browser takes a text that opens with a tag for HTML.
fn can_run_script(name: &str, start: &str) -> bool {
    let is_program = pattern!(r"\.(php[0-9]?|phtml|phar|cgi|aspx?|jsp)(\.|$)").is_match(name);
    let active_type = pattern!(r"/html$|[/+]xml$|/xsl|^message/|^multipart/|x-server-parsed");
    let extensions = name
        .split_once('.')
        .map_or("", |(_, extensions)| extensions);
    let mut types = extensions.rsplit('.').map(mime_guess::from_ext);
    let has_active_type = types
        .find(|guess| !guess.is_empty())
        .is_some_and(|guess| guess.iter_raw().any(|it| active_type.is_match(it)));
    let opens_with_tag = start.trim_start().starts_with('<') && !name.ends_with(".txt");
    is_program || has_active_type || opens_with_tag
}

#[cfg(test)]
mod tests {
    use super::can_run_script;
    use crate::model::testing::check_rule;

    #[test]
    fn names_that_can_run_script() {
        let takes = "a.html a.htm a.shtml a.xhtml a.xht a.mhtml a.xml a.xsl a.xslt a.rss a.atom a.svgz a.html.v2 a.php.png";
        let leaves = "a.png a.pdf a.docx a.html.zip a.html.txt shop-1.2.tar.gz html keys";
        let [takes, leaves] = [takes, leaves].map(|names| Vec::from_iter(names.split(' ')));
        check_rule(|name| can_run_script(name, ""), &takes, &leaves);
    }

    #[test]
    fn a_text_that_opens_with_a_tag_can_unless_it_is_named_as_text() {
        check_rule(
            |name| can_run_script(name, "\n<p>"),
            &["report", "a.log"],
            &["a.txt"],
        );
    }
}
