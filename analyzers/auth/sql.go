package auth

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/internal/snippet"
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

// statementOf reads an effect's query, and reports whether it is SQL.
func statementOf(effect *model.Effect) (statement, bool) {
	const longest, lookBack = 8000, 80 // bytes
	if effect.Kind != model.DBRead && effect.Kind != model.DBWrite {
		return statement{}, false
	}
	target, values := queryOf(effect)
	st := statement{text: target.Text.Value[:min(len(target.Text.Value), longest)]}
	if st.verb = snippet.Verb(st.text); st.verb == "" {
		return st, false
	}
	if match := tableName.FindStringSubmatch(st.text); match != nil {
		st.table = strings.ToLower(match[1])
	}
	filter := filterStart.FindStringIndex(st.text)
	places := slices.DeleteFunc(placeholder.FindAllStringIndex(st.text, -1), func(at []int) bool { return at[0] > 0 && st.text[at[0]-1] == ':' })
	position, positions := 0, 0
	for _, at := range places {
		if mark := st.text[at[0]:at[1]]; mark == "?" || mark == "%s" {
			positions++
		}
	}
	for _, at := range places {
		before, mark := st.text[max(at[0]-lookBack, 0):at[0]], st.text[at[0]:at[1]]
		one := slot{filters: filter != nil && at[0] > filter[0], limits: rowLimit.MatchString(before), flows: values.Flows}
		if match := compared.FindStringSubmatch(before); match != nil {
			one.column = match[1]
		}
		number, err := strconv.Atoi(mark[1:])
		switch {
		case mark == model.HoleMark:
			one.spliced, one.exact, one.flows = true, true, slices.DeleteFunc(slices.Clone(target.Flows), func(flow model.Flow) bool { return len(flow.Before) != at[0] })
		case mark == "?" || mark == "%s":
			if position++; positions == len(values.Items) {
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
		st.slots = append(st.slots, one)
	}
	return st, true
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
			if (effect.Kind == model.DBRead || effect.Kind == model.DBWrite) && holds(effect.Payload.Flows, model.FromArgument) {
				if _, isSQL := statementOf(effect); isSQL {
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
			if sink.Class == model.ClassPath {
				o.seen(sink.Call.Span)
			}
		}
	}
	return o
}

func isExposed(u *unit, class model.Class) bool {
	return slices.ContainsFunc(u.Sinks, func(sink *model.Sink) bool {
		return sink.Class == class && slices.ContainsFunc(sink.Value.Flows, func(flow model.Flow) bool {
			return flow.Origin.Kind == model.FromArgument && !flow.Indirect && flow.Safe&class == 0
		})
	})
}
