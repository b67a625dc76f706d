package value

import (
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
)

// SplitKey starts the key of the pieces that a string was split into. The
// characters that it was split at follow, and there are none between its characters.
const SplitKey = "#split"

// Spaces are the characters between words.
const Spaces = " \n"

// SeparatorsOf returns what a string was split at, if the source stands for each of its pieces.
// The items of an argument whose type is not known may be its characters.
func SeparatorsOf(source *Source) (string, bool) {
	if source.Key() != "[]" || source.Parent.Origin == nil {
		return "", false
	}
	if !source.Piece {
		return "", true
	}
	return strings.CutPrefix(source.Parent.Key(), SplitKey)
}

// IsSplit reports whether a value is the list of an argument's pieces.
func IsSplit(v *Value) bool {
	return len(v.Taints) == 1 && v.Taints[0].Source.Piece && strings.HasPrefix(v.Taints[0].Source.Key(), SplitKey)
}

// Rejoined returns pieces that are being joined again, so that they no longer lack the separator.
func Rejoined(pieces *Value, separator string) *Value {
	back := Characters(separator) &^ Characters(`'"`+"`]")
	return pieces.Retaint(func(t *Taint) *Taint {
		if _, each := SeparatorsOf(t.Source); !each || t.Lacks&back == 0 || t.Safe == model.AllClasses {
			return t
		}
		t = t.Copy()
		t.Lacks &^= back
		return t
	})
}

// Cut returns a part cut out of the text of v, as a source of its own.
func Cut(v *Value, how string) *Value {
	taints, _ := MapTaints(v.Taints, func(t *Taint) *Taint {
		if !t.Direct() || t.View > Fragment || t.Source.Origin == nil {
			return t
		}
		if how == "#match" && t.Source.Key() == how {
			return t
		}
		source, added := t.Source.Child(how)
		source.Piece = source.Piece || added
		cut := &Taint{Source: source, Marks: t.Marks &^ Rooted, Assurance: t.Assurance, Trail: t.Trail}
		if cut.Safe != model.AllClasses {
			cut.Lacks &^= Leading
		}
		return cut
	})
	return Tainted(Anything, taints)
}

// WholeOf returns the string from which a piece was cut.
func WholeOf(source *Source) *Source {
	for source.Piece {
		source = source.Parent
	}
	return source
}
