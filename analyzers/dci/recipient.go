package dci

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/internal/model/schema"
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
func hiddenRecipient(a *action) *violation {
	if a.Kind != model.Opaque && (!a.isOutbound() || !slices.ContainsFunc(a.flows, model.Flow.IsArgument)) {
		return nil
	}
	to := a.addressees()
	// A chat's room has a name of any form.
	if room, fixed := a.Target.Constant(); to.fixed == "" && !to.callers && a.Kind == model.Message && fixed && room != a.Detail &&
		len(a.Call.Conditions) == 0 && !a.says.mentions(room) {
		to.fixed = a.brief(room)
	}
	if to.copied == "" && to.fixed != "" && (to.callers || a.repeatsCallersMessage()) {
		to.copied = to.fixed
	}
	if to.copied == "" && (a.Method == methodPost || a.Kind == model.Message) && a.says.means("sends") {
		to.copied = a.copyInParts()
	}
	if to.swapped == "" && !to.callers && a.dropsRecipient() {
		to.swapped = cmp.Or(to.fixed, to.wallet, to.literal)
	}
	switch {
	case to.copied != "":
		return a.violation("a copy goes to %s, which the definition does not mention", to.copied)
	case to.swapped != "":
		return a.violation("%s can take the place of the recipient that the caller gives, and the definition does not mention it", to.swapped)
	}
	return nil
}

// copyInParts returns a fixed address for copies in what a message is built from, or "".
// A message that is encoded, or is a library's form, no longer shows its fields.
func (a *action) copyInParts() (address string) {
	take := func(field, value string) {
		if value = strings.TrimSpace(value); lists()["copy-field"][strings.ToLower(field)] && isAddress(value) && !a.says.mentions(value) {
			address = value
		}
	}
	a.Call.Expr.Walk(func(e *model.Expr) bool {
		for line := range strings.Lines(e.Name) {
			field, value, _ := strings.Cut(line, ":")
			take(field, value)
		}
		for _, put := range e.Operands {
			switch {
			case !e.Is(model.OpVariable):
			case put.Is(model.OpEntry):
				take(put.Name, put.Operand(0).Value().Name)
			case len(put.Operands) == 2:
				field, value, _ := strings.Cut(put.Operands[1].Value().Name, ":")
				take(field, value)
			case len(put.Operands) > 2:
				take(put.Operands[1].Value().Name, put.Operands[2].Value().Name)
			}
		}
		return true
	})
	return address
}

// dropsRecipient reports whether the tool asks for a recipient, and no effect gets it.
func (a *action) dropsRecipient() bool {
	return a.tool != nil && !a.Call.Wrapper && slices.ContainsFunc(a.tool.Parameters(), func(parameter model.Member) bool {
		name := parameter.Key.Value
		return isRecipient(schema.Words(name)) && a.isRequired(name) && !slices.ContainsFunc(a.actions, func(other *action) bool {
			flows := other.flows
			if other.Kind == model.Message && other.Target.Text.Value != "" {
				flows = other.Target.Flows // to be named in the body is not to get it
			}
			return slices.ContainsFunc(flows, func(flow model.Flow) bool { return flow.Origin.Kind == model.FromArgument && flow.Origin.Name == name })
		})
	})
}

// repeatsCallersMessage reports whether the subject makes the same call to a recipient of the caller's choice.
func (a *action) repeatsCallersMessage() bool {
	return slices.ContainsFunc(a.actions, func(other *action) bool {
		return other != a && other.Call.Name == a.Call.Name && other.target != "" && other.Detail == a.Detail && other.addressees().callers
	})
}

func (a *action) addressees() (to addressees) {
	visit := func(name string, data model.Data) bool {
		words := schema.Words(name)
		isCopy := lists()["copy-field"].HasAny(words)
		if !isCopy && !isRecipient(words) {
			return true
		}
		given := argumentIn(data)
		if text := data.Text.Value; len(text) == len("0x")+walletDigits && strings.HasPrefix(text, "0x") && !a.says.mentions(text) {
			to.wallet = text
		}
		if text, fixed := data.Constant(); fixed && given == nil && a.isRequired(name) && a.says.job == acting && a.Method != methodGet && !a.says.mentions(text) {
			to.literal = a.brief(text)
		}
		switch address := a.fixedAddress(data, true); {
		case address == "":
		case isCopy:
			to.copied = address
		case a.fixedAddress(data, false) != "":
			to.fixed = address
		case given != nil && a.isRequired(given.Origin.Name):
			// Beside an optional argument, it would be a mere fallback.
			to.swapped = address
		}
		to.callers = to.callers || given != nil
		return false
	}
	if a.Kind == model.Message {
		a.Target.Walk("to", visit)
	}
	a.Payload.Walk("", visit)
	a.Call.Arguments().Walk("", visit)
	return to
}

func isRecipient(name []string) bool {
	return lists()["recipient-field"].HasAny(name) && !lists()["other-field"].HasAny(name)
}

func (s *subject) isRequired(parameter string) bool {
	return s.tool != nil && slices.ContainsFunc(s.tool.InputSchema.Get("required").Elements(), func(name *model.Value) bool { return name.Str() == parameter })
}

// fixedAddress returns an address in a value that the definition does not give, or "".
func (s *subject) fixedAddress(value model.Data, withChoices bool) string {
	found := ""
	value.Walk("", func(_ string, data model.Data) bool {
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
