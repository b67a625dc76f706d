// Package model is what the stages of an audit hand to each other: servers,
// their definitions and behaviour, and findings. It imports nothing of ours.
//
// Every string keeps its place in the file it came from. Places are byte
// offsets; lines and columns are worked out only for the report.
package model

import (
	"cmp"
	"sort"
	"strings"
)

// A File is one audited file, decoded to UTF-8 and without a byte-order mark.
type File struct {
	// Path is the name shown in reports: relative to the working directory,
	// with "/". Standard input is "-", an archive's entry "pkg.tgz!/path".
	Path string
	Data string
}

// A Span is the bytes [Start, End) of a file. The zero Span is nowhere.
type Span struct {
	File       *File
	Start, End int
}

// IsZero reports whether the span points nowhere.
func (s Span) IsZero() bool { return s.File == nil }

// Source returns the bytes that the span covers.
func (s Span) Source() string {
	if s.File == nil || s.Start < 0 || s.Start > s.End || s.End > len(s.File.Data) {
		return ""
	}
	return s.File.Data[s.Start:s.End]
}

// Around returns up to n bytes of the file on either side of the span.
func (s Span) Around(n int) (before, after string) {
	if s.IsZero() {
		return "", ""
	}
	data := s.File.Data
	return data[max(s.Start-n, 0):s.Start], data[s.End:min(s.End+n, len(data))]
}

// Contains reports whether inner lies within s.
func (s Span) Contains(inner Span) bool {
	return s.File == inner.File && s.Start <= inner.Start && inner.End <= s.End
}

// HoleMark stands in a Text's Value for words that only a running server
// knows. It is for display: an author can write it too, so ask HasHoles.
const HoleMark = "{…}"

// A Text is a string as the model reads it, with a map back to its source.
type Text struct {
	Value string
	// Span is the whole literal or expression, and the answer for any range
	// that Segments do not cover.
	Span Span
	// Segments are in order of Offset, and each runs up to the next one.
	Segments []Segment
}

// A Segment says where a run of a Text came from. Where the run and its Span
// have one length they map byte for byte; otherwise (an escape, a hole) any
// part of the run maps to the whole Span.
type Segment struct {
	Offset int // in Text.Value
	Span   Span
	Hole   bool
}

// Verbatim returns the text of a span whose source needs no decoding.
func Verbatim(span Span) Text {
	return Text{Value: span.Source(), Span: span, Segments: []Segment{{Span: span}}}
}

// HasHoles reports whether part of the text is computed at run time.
func (t Text) HasHoles() bool {
	for _, segment := range t.Segments {
		if segment.Hole {
			return true
		}
	}
	return false
}

// SpanOf returns the source of Value[start:end]. A range that was put together
// from distant literals gives the part in the first of them.
func (t Text) SpanOf(start, end int) Span {
	if len(t.Segments) == 0 || start < t.Segments[0].Offset || start >= end || end > len(t.Value) {
		return t.Span
	}
	first := t.segmentAt(start)
	span := t.clip(first, start, end)
	if span.IsZero() {
		return t.Span
	}
	// maxJump is in bytes: enough for quotes, an operator and indentation.
	const maxJump = 200
	for i := first + 1; i < len(t.Segments) && t.Segments[i].Offset < end; i++ {
		next := t.clip(i, start, end)
		if next.File != span.File || next.Start < span.End || next.Start > span.End+maxJump {
			break
		}
		span.End = next.End
	}
	return span
}

// Slice returns Value[start:end] with its part of the map.
func (t Text) Slice(start, end int) Text {
	if start == 0 && end == len(t.Value) {
		return t
	}
	part := Text{Value: t.Value[start:end], Span: t.Span}
	if len(t.Segments) == 0 || start == end {
		return part
	}
	for i := t.segmentAt(start); i < len(t.Segments) && t.Segments[i].Offset < end; i++ {
		offset := max(t.Segments[i].Offset-start, 0)
		part.Segments = append(part.Segments, Segment{offset, t.clip(i, start, end), t.Segments[i].Hole})
	}
	return part
}

func (t Text) segmentAt(offset int) int {
	return max(sort.Search(len(t.Segments), func(i int) bool { return t.Segments[i].Offset > offset })-1, 0)
}

// clip returns the source of the part of segment i that lies in [start, end).
func (t Text) clip(i, start, end int) Span {
	segment, limit := t.Segments[i], len(t.Value)
	if i+1 < len(t.Segments) {
		limit = t.Segments[i+1].Offset
	}
	span := segment.Span
	if segment.Hole || span.End-span.Start != limit-segment.Offset {
		return span
	}
	span.Start += max(start-segment.Offset, 0)
	span.End -= max(limit-end, 0)
	return span
}

// A TextBuilder puts a Text together from runs. The zero value is ready.
type TextBuilder struct {
	value    strings.Builder
	segments []Segment
}

// Add appends a run that was decoded from span.
func (b *TextBuilder) Add(run string, span Span) {
	if run != "" {
		b.segments = append(b.segments, Segment{Offset: b.value.Len(), Span: span})
		b.value.WriteString(run)
	}
}

// AddText appends a text with its own map.
func (b *TextBuilder) AddText(text Text) {
	if len(text.Segments) == 0 {
		b.Add(text.Value, text.Span)
		return
	}
	for _, segment := range text.Segments {
		segment.Offset += b.value.Len()
		b.segments = append(b.segments, segment)
	}
	b.value.WriteString(text.Value)
}

// AddHole appends words that the expression at span computes at run time.
func (b *TextBuilder) AddHole(span Span) {
	b.segments = append(b.segments, Segment{Offset: b.value.Len(), Span: span, Hole: true})
	b.value.WriteString(HoleMark)
}

// Text returns what was added, as the value of the expression at whole.
func (b *TextBuilder) Text(whole Span) Text {
	return Text{Value: b.value.String(), Span: whole, Segments: b.segments}
}

// Compare orders spans by file and position. Neither may be zero.
func (s Span) Compare(other Span) int {
	return cmp.Or(cmp.Compare(s.File.Path, other.File.Path), s.Start-other.Start, s.End-other.End)
}
