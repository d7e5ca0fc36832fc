//! A list whose entries keep their places, and whose keys stop working once an entry is removed.

use crate::gpu::context::serial;

/// The serial is unique on its thread, so a key from another list matches nothing either.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Key {
    pub(crate) index: u32,
    pub(crate) serial: u64,
}

#[derive(Debug)]
pub(crate) struct Slots<T> {
    entries: Vec<Option<(std::num::NonZeroU64, T)>>,
    free: Vec<u32>,
}

impl<T> Default for Slots<T> {
    fn default() -> Self {
        Self { entries: Vec::new(), free: Vec::new() }
    }
}

impl<T> Slots<T> {
    pub(crate) fn len(&self) -> usize {
        self.entries.len() - self.free.len()
    }

    /// One more than any index.
    pub(crate) fn end(&self) -> usize {
        self.entries.len()
    }

    pub(crate) fn insert(&mut self, value: T) -> Key {
        let index = self.free.pop().unwrap_or_else(|| {
            self.entries.push(None);
            self.entries.len() as u32 - 1
        });
        let serial = serial();
        self.entries[index as usize] = serial.try_into().ok().map(|serial| (serial, value));
        Key { index, serial }
    }

    #[inline]
    pub(crate) fn get(&self, key: Key) -> Option<&T> {
        let (serial, value) = self.entries.get(key.index as usize)?.as_ref()?;
        (serial.get() == key.serial).then_some(value)
    }

    #[inline]
    pub(crate) fn get_mut(&mut self, key: Key) -> Option<&mut T> {
        let (serial, value) = self.entries.get_mut(key.index as usize)?.as_mut()?;
        (serial.get() == key.serial).then_some(value)
    }

    pub(crate) fn at(&self, index: u32) -> Option<&T> {
        Some(&self.entries.get(index as usize)?.as_ref()?.1)
    }

    pub(crate) fn remove(&mut self, key: Key) -> Option<T> {
        self.get(key)?;
        self.remove_at(key.index)
    }

    pub(crate) fn remove_at(&mut self, index: u32) -> Option<T> {
        let (_, value) = self.entries[index as usize].take()?;
        self.free.push(index);
        Some(value)
    }

    /// Each entry, with its index.
    pub(crate) fn iter(&self) -> impl Iterator<Item = (u32, &T)> {
        (0..).zip(&self.entries).filter_map(|(index, entry)| Some((index, &entry.as_ref()?.1)))
    }
}

impl<T> std::ops::Index<u32> for Slots<T> {
    type Output = T;

    #[inline]
    fn index(&self, index: u32) -> &T {
        &self.entries[index as usize].as_ref().expect("the scene keeps only live indices").1
    }
}

impl<T> std::ops::IndexMut<u32> for Slots<T> {
    #[inline]
    fn index_mut(&mut self, index: u32) -> &mut T {
        &mut self.entries[index as usize].as_mut().expect("the scene keeps only live indices").1
    }
}
