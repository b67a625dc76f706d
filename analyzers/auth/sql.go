package auth

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/internal/text/snippet"
)

// A statement is the text of an SQL query, with the values that go into it.
type statement struct {
	text, verb string
	// table is the first that it names, in lower case.
	table string
	slots []slot
}

// A slot is a place in a statement where a value is bound or spliced.
type slot struct {
	// column is what the value is compared with or assigned to, and "" where there is none.
	column string
	// filters is true after WHERE or ON, and limits where the value counts the rows.
	filters, limits bool
	// spliced is true for a hole in the text, and false for a bound value.
	spliced bool
	flows   []model.Flow
	// exact is false where the values could not be told apart, and flows are those of all.
	exact bool
}

var (
	placeholder = regexp.MustCompile(`\?\d*|%s|\$\d+|%\(\w+\)s|\B[:@$][A-Za-z_]\w*|` + regexp.QuoteMeta(model.HoleMark))
	tableName   = regexp.MustCompile("(?i)\\b(?:from|update|into)\\s+(?:\\w+\\.)?[\"`\\[]?(\\w+)")
	filterStart = regexp.MustCompile(`(?i)\b(?:where|on)\b`)
	compared    = regexp.MustCompile("(?i)(\\w+)[\"`\\]]?\\s*(?:=\\s*any|[<>!]?=|\\bin|\\bi?like|\\bis)\\s*\\(?\\s*['%]*$")
	rowLimit    = regexp.MustCompile(`(?i)\b(?:limit(?:\s+\S+\s*,)?|top|fetch\s+(?:first|next))\s*\(?\s*$`)
)

// A layout is what the text of a query says by itself. Many tools reach the same text.
type layout struct {
	statement
	// places are the bytes of each slot's mark, and positions counts the marks that take their value by order.
	places    [][]int
	positions int
}

func layoutOf(text string) *layout {
	const lookBack = 80 // bytes
	l := &layout{statement: statement{text: text, verb: snippet.Verb(text)}}
	if l.verb == "" {
		return l
	}
	text = snippet.BlankQuery(text)
	if match := tableName.FindStringSubmatch(text); match != nil {
		l.table = strings.ToLower(match[1])
	}
	filter := filterStart.FindStringIndex(text)
	l.places = slices.DeleteFunc(placeholder.FindAllStringIndex(text, -1), func(at []int) bool { return at[0] > 0 && text[at[0]-1] == ':' })
	for _, at := range l.places {
		before, mark := text[max(at[0]-lookBack, 0):at[0]], text[at[0]:at[1]]
		if mark == "?" || mark == "%s" {
			l.positions++
		}
		one := slot{filters: filter != nil && at[0] > filter[0], limits: rowLimit.MatchString(before)}
		if match := compared.FindStringSubmatch(before); match != nil {
			one.column = match[1]
		}
		l.slots = append(l.slots, one)
	}
	return l
}

// statementOf reads an effect's query, and reports whether it is SQL.
func (s *server) statementOf(effect *model.Effect) (statement, bool) {
	const longest = 8000 // bytes
	if effect.Kind != model.DBRead && effect.Kind != model.DBWrite {
		return statement{}, false
	}
	target, values := queryOf(effect)
	text := target.Text.Value[:min(len(target.Text.Value), longest)]
	l := s.layouts[text]
	if l == nil {
		l = layoutOf(text)
		s.layouts[text] = l
	}
	st, position := l.statement, 0
	st.slots = slices.Clone(st.slots)
	for i, at := range l.places {
		one, mark := &st.slots[i], text[at[0]:at[1]]
		one.flows = values.Flows
		number, err := strconv.Atoi(mark[1:])
		switch {
		case mark == model.HoleMark:
			one.spliced, one.exact, one.flows = true, true, slices.DeleteFunc(slices.Clone(target.Flows), func(flow model.Flow) bool { return len(flow.Before) != at[0] })
		case mark == "?" || mark == "%s":
			if position++; l.positions == len(values.Items) {
				one.exact, one.flows = true, values.Items[position-1].Flows
			}
		case err == nil && number > 0 && number <= len(values.Items):
			one.exact, one.flows = true, values.Items[number-1].Flows
		default:
			name := strings.TrimSuffix(strings.TrimLeft(mark, "%(:@$"), ")s")
			if value, given := option(values, name, mark); given {
				one.exact, one.flows = true, value.Flows
			}
		}
	}
	return st, st.verb != ""
}

// queryOf returns the text of an effect's query, and its bound values as items or fields.
func queryOf(effect *model.Effect) (text, values model.Data) {
	text, values = effect.Target, effect.Payload
	if len(values.Items)+len(values.Fields) == 0 && !isNull(values) {
		values = model.Data{Items: []model.Data{values}, Flows: values.Flows}
	}
	switch {
	case len(text.Items) == 0:
	case strings.HasSuffix(text.Name, ".text()"):
		text = text.Items[0]
	case text.Name == "":
		// A template tag gets the pieces of the text, and binds a value between each two.
		pieces := make([]string, len(text.Items))
		for i, piece := range text.Items {
			pieces[i] = piece.Text.Value
		}
		text = model.Data{Text: model.Text{Value: strings.Join(pieces, "?")}}
	}
	return text, values
}

// boundSQL fills in the table. What is spliced into a query is for the params rules to report.
func (s *server) boundSQL() outcome {
	var o outcome
	for _, u := range s.units {
		o.missing = o.missing || isExposed(u, model.ClassSQL)
		for _, effect := range u.Effects {
			if (effect.Kind == model.DBRead || effect.Kind == model.DBWrite) && model.Holds(effect.Payload.Flows, model.FromArgument) {
				if text, _ := queryOf(effect); snippet.Verb(text.Text.Value) != "" {
					o.seen(effect.Call.Span)
				}
			}
		}
	}
	return o
}

// confinement does the same for paths.
func (s *server) confinement() outcome {
	var o outcome
	for _, u := range s.units {
		o.missing = o.missing || isExposed(u, model.ClassPath)
		for _, sink := range u.Sinks {
			// A number or one of a few constants is safe everywhere, and nothing confines it.
			if sink.Class == model.ClassPath && slices.ContainsFunc(sink.Value.Flows, func(flow model.Flow) bool { return flow.IsArgument() && flow.Safe&model.ClassCode == 0 }) {
				o.seen(sink.Call.Span)
			}
		}
	}
	return o
}

func isExposed(u *unit, class model.Class) bool {
	return slices.ContainsFunc(u.Sinks, func(sink *model.Sink) bool {
		return sink.Class == class && slices.ContainsFunc(sink.Value.Flows, func(flow model.Flow) bool {
			return flow.IsArgument() && flow.Safe&class == 0
		})
	})
}
