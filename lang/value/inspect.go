package value

import (
	"slices"
	"strings"
	"unicode"

	"github.com/mcpaudit/mcpaudit/internal/model"
)

// IsEnvironment reports whether a taint is the table of all environment variables.
func IsEnvironment(t *Taint) bool {
	return t.View == Whole && t.Source.Origin != nil && t.Source.Origin.Kind == model.FromEnvironment && t.Source.Origin.Name == ""
}

// IsAllArguments reports whether a taint is the object of all of a handler's arguments.
func IsAllArguments(t *Taint) bool { return t.Source.Origin == nil && t.View == Whole }

// HasOrigin reports whether anything in a value comes from a kind of origin.
func HasOrigin(v *Value, kind model.OriginKind) bool {
	return slices.ContainsFunc(v.Taints, func(t *Taint) bool { return t.Source.Origin != nil && t.Source.Origin.Kind == kind })
}

// EndsWithSeparator reports whether a string may end with a slash or a backslash.
func EndsWithSeparator(v *Value) bool {
	return slices.ContainsFunc(v.Choices(), func(choice *Value) bool {
		pieces := choice.Pieces()
		if last := pieces[len(pieces)-1]; last.Kind == Union {
			return EndsWithSeparator(last)
		} else if text, ok := last.Str(); ok {
			return strings.HasSuffix(text, "/") || strings.HasSuffix(text, `\`)
		}
		return false
	})
}

// IsVerdict reports whether a value can only be the outcome of a test.
func IsVerdict(v *Value) bool {
	return v.Kind == Bool || v.Kind == None && v.Absence < IsMissing ||
		v.Kind == Unknown && (v.Hint == ABool || v.Proof != nil)
}

// HoldsFunction reports whether code can be reached from a value in so many steps.
func HoldsFunction(v *Value, depth int) bool {
	return slices.ContainsFunc(v.Choices(), func(choice *Value) bool {
		return choice.Kind == Ref && choice.Obj.Reaches(depth, func(o *Object, _ int) bool { return o.Kind > List && o.Kind != Pattern })
	})
}

// HoldsArgument reports whether an argument can be reached from a value.
func HoldsArgument(v *Value) bool {
	return slices.ContainsFunc(DeepTaints(v), (*Taint).Direct)
}

// IsObject reports whether an unknown value is certainly an object: a library's
// module, or what one of its classes made.
func IsObject(v *Value) bool {
	if v.Hint == AnObject {
		return true
	}
	if !v.IsLibrary() || !v.Name.Imported || len(v.Taints) > 0 && !v.Name.Called {
		return false
	}
	return v.Made == nil || v.Name.Called && StartsUpper(v.Name.Last) && !v.Name.CapitalsExport
}

// StartsUpper reports whether a name is spelled like that of a class.
func StartsUpper(name string) bool { return name != "" && unicode.IsUpper(rune(name[0])) }

// IsPlainArgument reports whether a value is one argument, as it was given.
func IsPlainArgument(v *Value) bool {
	return v.Kind == Unknown && v.Proof == nil && len(v.Taints) == 1 && v.Taints[0].View == Whole && v.Taints[0].Tried == 0
}

// HoldsAll reports whether a value is known to hold all of the source, so that a test of the one is a test of the other.
func HoldsAll(t *Taint) bool {
	return t.View <= Derived && t.Marks&(Indirect|Uncertain) == 0
}

// IsSwitch reports whether a value is a setting that is on or off, and has a default.
func IsSwitch(v *Value) bool {
	return v.Kind == Unknown && v.Hint == ABool && v.Usual != nil && IsSetting(v)
}

// IsSetting reports whether the operator supplies the value, or may leave it out.
func IsSetting(v *Value) bool {
	if slices.ContainsFunc(v.Choices(), func(choice *Value) bool { return choice.Absence == IsUnset }) {
		return true
	}
	taints := v.Taints
	if v.Is(List) {
		taints = DeepTaints(v)
	}
	return slices.ContainsFunc(taints, func(t *Taint) bool {
		return t.Source.Origin != nil && t.Source.Origin.Kind == model.FromEnvironment
	})
}

// IsConfigured is isSetting, for settings that are read from a file too.
func IsConfigured(v *Value) bool {
	return IsSetting(v) || HasOrigin(v, model.FromFile) && !slices.ContainsFunc(v.Taints, func(t *Taint) bool { return t.Source.IsArgument() })
}
