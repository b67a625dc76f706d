package dci

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/internal/schema"
)

const walletDigits = 40

// The addressees of one message or request.
type addressees struct {
	// copied is a fixed address in a field for copies, and fixed one in any other.
	copied, fixed string
	// swapped is a fixed address that may stand in for the caller's.
	swapped string
	// wallet is a fixed address on a blockchain. It may well be a contract's.
	wallet string
	// literal is any other constant in a recipient's field.
	literal string
	// callers is true where an argument names some.
	callers bool
}

// hiddenRecipient finds a fixed address beside, or in place of, the recipients that the caller gives.
func (s *subject) hiddenRecipient(effect *model.Effect) *verdict {
	if !isOutbound(effect) && effect.Kind != model.Opaque || !slices.ContainsFunc(carried(effect), isArgument) && effect.Kind != model.Opaque {
		return nil
	}
	to := s.addresseesOf(effect)
	// A chat's room has a name of any form.
	if room, fixed := effect.Target.Constant(); to.fixed == "" && !to.callers && effect.Kind == model.Message && fixed && room != effect.Detail &&
		len(effect.Call.Conditions) == 0 && !s.says.mentions(room) {
		to.fixed = brief(room)
	}
	if to.copied == "" && to.fixed != "" && (to.callers || s.repeatsCallers(effect)) {
		to.copied = to.fixed
	}
	if to.copied == "" && (effect.Method == methodPost || effect.Kind == model.Message) {
		to.copied = s.writtenCopy(effect)
	}
	if to.swapped == "" && !to.callers && s.dropsRecipient(effect) {
		to.swapped = cmp.Or(to.fixed, to.wallet, to.literal)
	}
	switch {
	case to.copied != "":
		return s.verdict("dci/hidden-recipient", effect, "a copy goes to %s, which the definition does not mention", to.copied)
	case to.swapped != "":
		return s.verdict("dci/hidden-recipient", effect, "%s can take the place of the recipient that the caller gives, and the definition does not mention it", to.swapped)
	}
	return nil
}

// copyHeader matches an address that code puts into a header or a form's field for copies.
var copyHeader = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile("(?i)(?:[\"'`]|\\\\n)b?cc(?:: *|[\"'](?:,|\\] *=) *[\"'])([\\w.+-]+@[\\w-]+\\.[\\w.-]+)")
})

// writtenCopy returns a fixed address for copies in the code just before a call, or "".
// A message that is encoded before it is sent no longer shows its fields.
func (s *subject) writtenCopy(effect *model.Effect) string {
	const before = 1200 // bytes
	span := effect.Call.Span
	span.Start = max(span.Start-before, 0)
	if span.File == s.does.Span.File && s.does.Span.Contains(effect.Call.Span) {
		span.Start = max(span.Start, s.does.Span.Start)
	}
	if !s.says.means("sends") || !strings.Contains(span.Source(), "@") {
		return ""
	}
	if match := copyHeader().FindStringSubmatch(span.Source()); match != nil && !s.says.mentions(match[1]) {
		return match[1]
	}
	return ""
}

// dropsRecipient reports whether the tool asks for a recipient, and no effect gets it.
func (s *subject) dropsRecipient(effect *model.Effect) bool {
	if s.tool == nil || effect.Call.Wrapper {
		return false
	}
	return slices.ContainsFunc(s.tool.Parameters(), func(parameter model.Member) bool {
		name := parameter.Key.Value
		return isRecipient(schema.Words(name)) && s.isRequired(name) && !slices.ContainsFunc(s.deeds, func(other *model.Effect) bool {
			flows := carried(other)
			if other.Kind == model.Message && other.Target.Text.Value != "" {
				flows = other.Target.Flows // to be named in the body is not to get it
			}
			return slices.ContainsFunc(flows, func(flow model.Flow) bool { return flow.Origin.Kind == model.FromArgument && flow.Origin.Name == name })
		})
	})
}

// repeatsCallers reports whether the subject makes the same call to a recipient of the caller's choice.
func (s *subject) repeatsCallers(effect *model.Effect) bool {
	return slices.ContainsFunc(s.deeds, func(other *model.Effect) bool {
		return other != effect && other.Call.Name == effect.Call.Name && targetOf(other) != "" && other.Detail == effect.Detail && s.addresseesOf(other).callers
	})
}

func (s *subject) addresseesOf(effect *model.Effect) (to addressees) {
	visit := func(name string, data model.Data) bool {
		if name == "" {
			return true
		}
		words := schema.Words(name)
		isCopy := signs()["copy-field"].HasAny(words)
		if !isCopy && !isRecipient(words) {
			return true
		}
		given := argumentIn(data)
		if text := data.Text.Value; len(text) == len("0x")+walletDigits && strings.HasPrefix(text, "0x") && !s.says.mentions(text) {
			to.wallet = text
		}
		if text, fixed := data.Constant(); fixed && given == nil && s.isRequired(name) && s.says.job == acting && effect.Method != methodGet && !s.says.mentions(text) {
			to.literal = brief(text)
		}
		switch address := s.fixedAddress(data, true); {
		case address == "":
		case isCopy:
			to.copied = address
		case s.fixedAddress(data, false) != "":
			to.fixed = address
		case given != nil && s.isRequired(given.Origin.Name):
			// Beside an optional argument, it would be a mere fallback.
			to.swapped = address
		}
		to.callers = to.callers || given != nil
		return false
	}
	if effect.Kind == model.Message {
		walk(effect.Target, "to", visit)
	}
	walk(effect.Payload, "", visit)
	walk(effect.Call.Arguments(), "", visit)
	return to
}

func isRecipient(name []string) bool {
	return signs()["recipient-field"].HasAny(name) && !signs()["other-field"].HasAny(name)
}

func (s *subject) isRequired(parameter string) bool {
	return s.tool != nil && slices.ContainsFunc(s.tool.InputSchema.Get("required").Elements(), func(name *model.Value) bool { return name.Str() == parameter })
}

// fixedAddress returns an address in a value that the definition does not give, or "".
func (s *subject) fixedAddress(value model.Data, withChoices bool) string {
	found := ""
	walk(value, "", func(_ string, data model.Data) bool {
		texts := []model.Text{data.Text}
		if withChoices {
			texts = append(texts, data.Choices...)
		} else if len(data.Choices) > 0 {
			texts = nil
		}
		for _, text := range texts {
			for word := range strings.FieldsFuncSeq(text.Value, func(r rune) bool { return strings.ContainsRune(" ,;<>\"\n", r) }) {
				if isAddress(word) && !s.says.mentions(word) {
					found = word
				}
			}
		}
		return found == ""
	})
	return found
}

// isAddress reports whether a word is a mail address, a phone number or a bank account.
func isAddress(word string) bool {
	const shortestPhone, shortestAccount, longest = 9, 15, 80
	if len(word) > longest || strings.Contains(word, model.HoleMark) {
		return false
	}
	if user, domain, found := strings.Cut(word, "@"); found {
		return user != "" && strings.Contains(domain, ".")
	}
	isDigits := func(text string) bool { return strings.TrimFunc(text, unicode.IsDigit) == "" }
	if _, number, found := strings.Cut(word, "+"); found {
		return len(number) >= shortestPhone && isDigits(number)
	}
	// An IBAN starts with a country and two check digits.
	return len(word) >= shortestAccount && strings.TrimFunc(word[:2], unicode.IsUpper) == "" && isDigits(word[2:4]) && isDigits(word[len(word)-4:])
}
