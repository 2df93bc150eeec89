//! The ids of security advisories, for each database that the OSV schema lists.

use compact_str::CompactString;

use crate::model::text::pattern;

/// Written for a pattern that ignores case and white space.
pub const ADVISORY: &str = r"
      (?: (?: ALPINE | BELL | CURL | DEBIAN | DHI | EEF | FreeBSD | KUBE | UBUNTU | V8 | ROOT-(?:OS|APP)-[a-z0-9]+(?:-[0-9]+)? ) - )?
      CVE-[0-9]{4}-[0-9]{4,}
    | (?: GHSA | CGA | MINI | ECHO ) (?: -[0-9a-z]{4} ){3}
    | (?: CLSA | DRUPAL-(?:CORE|CONTRIB) | FreeBSD | GO | GSD | HSEC | JLSEC | KUBE | LBSEC | MAL | MGASA | OESA | OSEC | OSV
        | PSF | PYSEC | RSEC | RUSTSEC | V8 ) -20[0-9]{2} [-:] [0-9]+
    | (?: AL[SBE]A | RH[SBE]A | R[LX]SA ) -20[0-9]{2} : [0-9]+
    | (?: openSUSE-SU | SUSE-[SRFO]U ) -20[0-9]{2} : [0-9]+ (?: -[0-9]+ )?
    | (?: DLA | DSA | DTSA | ELA | LSN | USN ) -[0-9]+-[0-9]{1,2}
    | (?: ASB-A | PUB-A | AZL ) -[0-9]{4,}
    | BIT-[a-z][a-z0-9_-]{0,40}-20[0-9]{2}-[0-9]+
    | PHSA-20[0-9]{2}-[0-9]\.[0-9]-[0-9]+
    | CLEANSTART-20[0-9]{2}-[a-z]{2}[0-9]+";

/// An id in its database's letter case.
pub fn spelled(id: &str) -> CompactString {
    let (database, rest) = id.split_once('-').unwrap_or((id, ""));
    let database = database.to_ascii_uppercase();
    let (database, rest) = match database.as_str() {
        "GHSA" | "CGA" | "MINI" | "ECHO" | "BIT" => (database.as_str(), rest.to_ascii_lowercase()),
        "OPENSUSE" => ("openSUSE", rest.to_ascii_uppercase()),
        "FREEBSD" => ("FreeBSD", rest.to_ascii_uppercase()),
        other => (other, rest.to_ascii_uppercase()),
    };
    [database, "-", &rest].concat().into()
}

/// Whether an id only stands in for one that is still to be assigned, as `GHSA-xxxx-xxxx-xxxx` and `CVE-2025-0000` do.
pub fn is_placeholder(id: &str) -> bool {
    pattern!(
        r"(?i)^[a-z]+(-(x{4}|y{4}|z{4}|n{4}|0{4})){3}$|-(0000|19[0-9]{2}|20[0-9]{2})[-:]0{4,}$"
    )
    .is_match(id)
}

/// The CVE that an id such as `UBUNTU-CVE-2024-1000` is a distribution's record of.
pub fn inner_cve(id: &str) -> Option<&str> {
    Some(&id[id.find("-CVE-")? + 1..])
}

/// Distributions also issue advisories of mere bug fixes and enhancements.
pub fn is_about_security(id: &str) -> bool {
    !pattern!(r"^((AL|RH)[BE]A|SUSE-[RFO]U)-").is_match(id)
}

pub fn url(id: &str) -> String {
    match id.split('-').next() {
        Some("CVE") => format!("https://www.cve.org/CVERecord?id={id}"),
        Some("GHSA") => format!("https://github.com/advisories/{id}"),
        Some("RHSA" | "RHBA" | "RHEA") => format!("https://access.redhat.com/errata/{id}"),
        _ => format!("https://osv.dev/vulnerability/{id}"),
    }
}

#[cfg(test)]
mod tests {
    use crate::model::mentions::reference_in;

    #[test]
    fn ids() {
        let takes = "PYSEC-2021-1 CVE-2024-10000 GHSA-xxxx-2345-cfgh USN-6543-1 ALSA-2024:1234 openSUSE-SU-2024:0123-1 BIT-node-2024-22019 \
            UBUNTU-CVE-2024-1000 CGA-2345-cfgh-jmpq ASB-A-123456789 DRUPAL-CORE-2024-001 PHSA-2024-5.0-0187";
        crate::model::testing::check_rule(
            |id| reference_in(id).is_some_and(|it| it.is_advisory() && it.to_string() == id),
            &takes.split_whitespace().collect::<Vec<_>>(),
            &[
                "DSA-2048",
                "GO-12",
                "MAL-7",
                "BIT-64",
                "GHSA-xxxx-xxxx-xxxx",
                "GHSA-XXXX-YYYY-ZZZZ",
                "CVE-2025-0000",
                "CVE-0000-00000",
                "RUSTSEC-2024-0000",
            ],
        );
    }
}
