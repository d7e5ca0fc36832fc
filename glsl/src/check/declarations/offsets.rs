//! Byte offsets that authors give: in blocks, for atomic counters and for transform feedback.

use crate::check::Checker;
use crate::interface::lay_out_block;
use crate::tree::{Layout, LayoutItem, LayoutKey, StructId, Ty};
use crate::{Code, Scalar, Span};

impl Checker<'_> {
    pub(super) fn check_member_offsets(&mut self, block: StructId, layout: &Layout) {
        let fields = &self.module.types[block].fields;
        let placed = |key| fields.iter().filter_map(move |field| field.qualifiers.layout.item(key));
        let Some(first) = placed(LayoutKey::Offset).chain(placed(LayoutKey::Align)).next() else {
            return;
        };
        if !matches!(layout.word(LayoutKey::Packing), Some("std140" | "std430")) {
            self.report.add(
                Code::Layout,
                first.span,
                format!("`{}` needs `std140` or `std430`", first.word),
            );
        } else if let Some(item) = placed(LayoutKey::Align)
            .chain(layout.item(LayoutKey::Align))
            .find(|item| !item.value.is_some_and(u32::is_power_of_two))
        {
            self.report.add(Code::Layout, item.span, "`align` must be a power of two");
        } else if self.report.errors == 0
            && let Err((span, message)) = lay_out_block(&self.module, block, layout)
        {
            self.report.add(Code::Layout, span, message);
        }
    }

    /// Gives `count` atomic counters their offset, if they lack one, and moves on the default.
    pub(super) fn place_counter(&mut self, layout: &mut Layout, count: u32, span: Span) {
        let Some(binding) = layout.value(LayoutKey::Binding) else {
            self.error(Code::Layout, span, "an atomic counter needs `layout(binding = …)`");
            return;
        };
        let next = self.defaults.counter_offsets.entry(binding).or_default();
        let offset = layout.value(LayoutKey::Offset).unwrap_or(*next);
        *next = offset.saturating_add(count * 4);
        layout.set(LayoutItem {
            key: LayoutKey::Offset,
            word: "offset",
            value: Some(offset),
            span,
        });
        if !offset.is_multiple_of(4) {
            self.error(Code::Layout, span, "an atomic counter's offset must be a multiple of 4");
        }
    }

    pub(super) fn inherit_output_layout(&self, layout: &mut Layout) {
        layout.inherit(&self.defaults.output, LayoutKey::Stream);
        layout.inherit(&self.defaults.output, LayoutKey::XfbBuffer);
    }

    pub(super) fn check_transform_feedback(&mut self, layout: &Layout, ty: Ty) {
        self.note_stride(layout);
        let Some(item) = layout.item(LayoutKey::XfbOffset) else { return };
        let summary = self.module.types.summary(ty);
        let size = if summary.has(Scalar::Double) { 8 } else { 4 };
        if !item.value.unwrap_or(0).is_multiple_of(size) {
            self.error(
                Code::Layout,
                item.span,
                format!("`xfb_offset` must be a multiple of {size} here"),
            );
        } else if summary.unsized_array {
            self.error(Code::Layout, item.span, "an array with an `xfb_offset` needs a size");
        }
    }

    pub(super) fn note_stride(&mut self, layout: &Layout) {
        let Some(item) = layout.item(LayoutKey::XfbStride) else { return };
        let buffer =
            layout.value(LayoutKey::XfbBuffer).or(self.defaults.output.value(LayoutKey::XfbBuffer));
        let stride = &mut self.defaults.strides[buffer.unwrap_or(0) as usize];
        if std::mem::replace(stride, item.value).is_some_and(|earlier| Some(earlier) != item.value)
        {
            self.error(Code::Layout, item.span, "this buffer already has another `xfb_stride`");
        }
    }
}
