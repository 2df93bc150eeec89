//! Rows refer to each other by dense ids, and each id fits only its own kind of table.

use std::marker::PhantomData;
use std::num::NonZeroU32;
use std::ops::{Index, IndexMut};

pub trait Id: Copy {
    fn new(index: usize) -> Self;
    fn index(self) -> usize;

    /// The id of the row after this one, or the end of a range that ends with this one.
    fn next(self) -> Self {
        Self::new(self.index() + 1)
    }
}

/// An id counts from one, so that an `Option` of it is no larger. A status holds several.
macro_rules! ids {
    ($($name:ident),*) => {$(
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(NonZeroU32);

        impl Id for $name {
            fn new(index: usize) -> Self {
                let from_one = u32::try_from(index + 1).ok().and_then(NonZeroU32::new);
                Self(from_one.expect("a table has fewer than 2^32 rows"))
            }

            fn index(self) -> usize {
                self.0.get() as usize - 1
            }
        }
    )*};
}

ids!(
    NoteId,
    ProjectId,
    StreamId,
    ReleaseId,
    ChangeId,
    IssueId,
    ComponentId,
    BundledVersionId,
    RegressionId,
    SlotId
);

/// A row for each id of one kind.
pub struct Table<I, Row> {
    rows: Vec<Row>,
    id: PhantomData<fn(I)>,
}

impl<I: Id, Row> Table<I, Row> {
    pub fn filled(row: Row, length: usize) -> Self
    where
        Row: Clone,
    {
        vec![row; length].into()
    }

    pub fn push(&mut self, row: Row) -> I {
        let id = self.next_id();
        self.rows.push(row);
        id
    }

    /// The id that the next row will get.
    pub fn next_id(&self) -> I {
        I::new(self.rows.len())
    }

    pub fn len(&self) -> usize {
        self.rows.len()
    }

    pub fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }

    pub fn rows(&self) -> &[Row] {
        &self.rows
    }

    pub fn ids(&self) -> impl DoubleEndedIterator<Item = I> + use<I, Row> {
        (0..self.rows.len()).map(I::new)
    }

    pub fn iter(&self) -> impl Iterator<Item = (I, &Row)> {
        self.ids().zip(&self.rows)
    }
}

impl<I, Row> Default for Table<I, Row> {
    fn default() -> Self {
        Vec::new().into()
    }
}

impl<I, Row> From<Vec<Row>> for Table<I, Row> {
    fn from(rows: Vec<Row>) -> Self {
        Self {
            rows,
            id: PhantomData,
        }
    }
}

impl<I, Row> FromIterator<Row> for Table<I, Row> {
    fn from_iter<Rows: IntoIterator<Item = Row>>(rows: Rows) -> Self {
        Vec::from_iter(rows).into()
    }
}

impl<I: Id, Row> Index<I> for Table<I, Row> {
    type Output = Row;

    fn index(&self, id: I) -> &Row {
        &self.rows[id.index()]
    }
}

impl<I: Id, Row> IndexMut<I> for Table<I, Row> {
    fn index_mut(&mut self, id: I) -> &mut Row {
        &mut self.rows[id.index()]
    }
}
