package auth

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/internal/model/schema"
)

// A query reads, changes or deletes rows of one table.
type query struct {
	call  *model.Call
	table string
	// owner names the filter that ties the rows to the caller, and is "" where there is none.
	owner string
	// keys are the arguments that select the rows.
	keys []string
	// exempt marks one that has no need of an owner filter.
	exempt bool
}

// tenants reports a query that lacks the owner filter that others put on the same table.
func (s *server) tenants() outcome {
	var o outcome
	made := map[*unit][]query{}
	filtered := map[string]query{}
	for _, u := range s.units[1:] {
		made[u] = s.queriesOf(u)
		test := ownerTest(u)
		for _, q := range made[u] {
			if q.owner == "" && !test.IsZero() && len(q.keys) > 0 {
				q.owner, q.call = "the owner", &model.Call{Span: test}
			}
			if _, known := filtered[q.table]; q.owner != "" && q.table != "" && !known {
				filtered[q.table] = q
				o.seen(q.call.Span)
			}
		}
	}
	for _, u := range s.units[1:] {
		for _, q := range made[u] {
			sibling, known := filtered[q.table]
			if !known || q.owner != "" || q.exempt || s.isConfinedOtherwise(u, q, made[u]) {
				continue
			}
			o.missing = true
			how := "read whole"
			if len(q.keys) > 0 {
				how = fmt.Sprintf("queried by argument %q", q.keys[0])
			}
			s.report(u, model.Finding{
				Rule: "auth/missing-owner-filter", Span: firstOf(q.at(), q.call.Span), Confidence: model.MediumConfidence, Doubts: s.doubtsOf(q),
				Message: fmt.Sprintf("%s is %s without the filter on %s that another query puts on it", q.table, how, sibling.owner),
				Flow:    append([]model.Step{{Span: firstOf(sibling.at(), sibling.call.Span), Message: "filtered here"}}, trace(q.call, "not filtered here")...),
			})
		}
	}
	return o
}

// doubtsOf returns what is not shown of one caller reaching another's rows by a query.
func (s *server) doubtsOf(q query) (doubts model.Doubts) {
	if first(q.call.Args).Text.HasHoles() && len(first(q.call.Args).Fields) == 0 && first(q.call.Args).Text.Value != model.HoleMark {
		doubts |= model.UnknownText
	}
	knowsCallers := s.onNetwork() || slices.ContainsFunc(s.checks, func(c *check) bool { return model.DependsOn(c.Flows, model.FromRequest) }) ||
		slices.ContainsFunc(s.units, func(u *unit) bool {
			return slices.ContainsFunc(u.Effects, func(effect *model.Effect) bool { return model.DependsOn(flowsOf(effect.Call), model.FromRequest) })
		})
	if !knowsCallers {
		doubts |= model.NoCallers
	}
	return doubts
}

// at returns the text of an SQL query, which tells it from the others that go through the same helper.
func (q query) at() (text model.Span) {
	sql := first(q.call.Args).Text
	if table := tableName.FindStringSubmatchIndex(sql.Value); table != nil && sql.Span.Contains(sql.SpanOf(table[2], table[3])) {
		return sql.Span
	}
	return text
}

// isConfinedOtherwise reports whether a handler confines a query in some other way than by its own filter.
func (s *server) isConfinedOtherwise(u *unit, q query, all []query) bool {
	proved := slices.ContainsFunc(all, func(other query) bool {
		shared := slices.ContainsFunc(other.keys, func(key string) bool { return slices.Contains(q.keys, key) })
		return other.owner != "" && (shared || other.table == "" || other.table == q.table && len(q.keys) == 0)
	})
	byDatabase := slices.ContainsFunc(u.Effects, func(effect *model.Effect) bool { return mentions(effect.Target.Text.Value, "row-security") })
	// A test of both the caller and the key is an access check, however it is written.
	byTest := slices.ContainsFunc(u.checks, func(c *check) bool {
		return c.Leaves && model.DependsOn(c.Flows, model.FromRequest) && slices.ContainsFunc(c.Flows, func(flow model.Flow) bool {
			return flow.Origin.Kind == model.FromArgument && slices.Contains(q.keys, flow.Origin.Name)
		})
	})
	forAdministrators := slices.ContainsFunc(q.call.Conditions, func(c *model.Condition) bool {
		return wordsOf(c.Test).has("administrator") && !model.DependsOn(c.Flows, model.FromArgument)
	})
	signsIn := false
	if u.tool != nil {
		_, said := s.authorisation(u)
		forAdministrators, signsIn = forAdministrators || said.has("administrator"), mentions(u.tool.Name.Value, "signing-in")
	}
	filtersRows := slices.ContainsFunc(q.call.Result.Tests, comparesOwner)
	return proved || signsIn || filtersRows || byDatabase || byTest || forAdministrators || !ownerTest(u).IsZero()
}

// comparesOwner reports whether a test holds the field that says whose a row is against some value.
func comparesOwner(test *model.Expr) bool {
	for term := range test.Terms(true) {
		if term.Is(model.OpEqual) && !asksIfPresent(test, term) && wordsOf(term).has("owner-test") {
			return true
		}
	}
	return false
}

// ownerTest returns where a handler tests the owner of a row that it has fetched, or nowhere.
func ownerTest(u *unit) (at model.Span) {
	for _, c := range u.checks {
		if c.Leaves && c.test.has("owner-test") && comparesOwner(c.Test) &&
			(model.DependsOn(c.Flows, model.FromDatabase) || model.DependsOn(c.Flows, model.FromArgument) && model.DependsOn(c.Flows, model.FromRequest)) &&
			(model.DependsOn(c.Flows, model.FromRequest) || !slices.ContainsFunc(c.Flows, isOwnerArgument)) {
			return c.Span
		}
	}
	return at
}

func isOwnerArgument(flow model.Flow) bool {
	return flow.Origin.Kind == model.FromArgument && isOwnerColumn(flow.Origin.Name)
}

func isOwnerColumn(name string) bool {
	parts := schema.Words(name)
	if n := len(parts); n > 1 && vocabulary()["key-suffix"][parts[n-1]] {
		parts = parts[:n-1]
	}
	return vocabulary()["owner"].Ends(parts)
}

func (s *server) queriesOf(u *unit) []query {
	var all []query
	built := u.tagged("where")
	for _, effect := range u.Effects {
		if st, isSQL := s.statementOf(effect); isSQL {
			if slices.Contains([]string{"SELECT", "UPDATE", "DELETE", "WITH"}, st.verb) {
				all = append(all, st.query(effect))
			}
		} else if (effect.Kind == model.DBRead || effect.Kind == model.DBWrite) && takesFilter.MatchString(effect.Call.Name) {
			built = append(built, effect.Call)
		}
	}
	// The calls that build one query are judged together.
	first := len(all)
	for _, call := range built {
		q := builtQuery(call)
		i := slices.IndexFunc(all[first:], func(known query) bool {
			return known.table == q.table && (call.Tag == "where" || known.call.Span == call.Span)
		})
		if i < 0 {
			all = append(all, q)
			continue
		}
		known := &all[first+i]
		known.keys, known.exempt = append(known.keys, q.keys...), known.exempt && q.exempt
		if known.owner == "" {
			known.owner = q.owner
		}
	}
	return all
}

// namesOwner matches an owner column in conditions that are too involved to be taken apart.
var namesOwner = regexp.MustCompile(`(?i)\b(?:tenant|org|owner|workspace)(?:_?id)?\b`)

func isOwnerSlot(one slot) bool { return one.filters && isOwnerColumn(one.column) }

var aggregate = regexp.MustCompile(`(?i)^\s*select\s+(?:count|max|min|exists|1\b)`)

func (st statement) query(effect *model.Effect) query {
	q := query{call: effect.Call, table: st.table}
	for _, one := range st.slots {
		if one.filters || one.column == "" && !one.limits && !one.exact {
			q.filterBy(one.column, one.flows, one.exact)
		}
	}
	if filter := filterStart.FindStringIndex(st.text); filter != nil {
		conditions := st.text[filter[1]:]
		q.exempt = q.exempt || len(q.keys) == 0 || aggregate.MatchString(st.text) ||
			namesOwner.MatchString(conditions) && q.owner == "" && !slices.ContainsFunc(st.slots, isOwnerSlot) ||
			mentions(conditions, "shared") || strings.Contains(conditions, "current_setting")
	} else {
		q.exempt = st.verb != "SELECT" || aggregate.MatchString(st.text)
	}
	// A part that source does not determine may hold the filter.
	unknown := slices.ContainsFunc(st.slots, func(one slot) bool { return one.spliced && one.column == "" && !one.limits && len(one.flows) == 0 })
	if unknown || effect.Target.Text.HasHoles() && model.DependsOn(flowsOf(effect.Call), model.FromRequest) {
		q.exempt = true
	}
	return q
}

// filterBy notes one condition of a query.
func (q *query) filterBy(column string, flows []model.Flow, exact bool) {
	byCaller := slices.ContainsFunc(flows, func(flow model.Flow) bool {
		return flow.Origin.Kind == model.FromRequest && (flow.Indirect || !isCallersToken(flow))
	})
	chosen := model.Holds(flows, model.FromArgument) && (exact || slices.ContainsFunc(flows, isOwnerArgument))
	switch {
	case isOwnerColumn(column) && (!chosen || byCaller) && (byCaller || !model.DependsOn(flows, model.FromDatabase)):
		q.owner = column
	case model.Holds(flows, model.FromDatabase, model.FromResponse) && !chosen:
		q.exempt = true // the key comes from an earlier query, which is judged by itself
	case byCaller && !chosen && exact && (column == "" || strings.EqualFold(column, "id")):
		q.exempt = true // the caller's own row
	case byCaller && !chosen && exact:
		q.owner = column
	}
	for _, flow := range flows {
		if flow.IsArgument() {
			q.keys = append(q.keys, flow.Origin.Name)
		}
	}
}

// takesFilter matches the methods of ORMs and document stores that are given their conditions.
var takesFilter = regexp.MustCompile(`^(?:@prisma|pymongo|motor|mongodb|mongoose|sequelize|typeorm).*\.(?:find|update|delete|replace|destroy)\w*$`)

// tableOf returns the table that a chain of calls works on: one that a call names, or else what the chain starts from.
// A mapped class goes by its label, which serves only to tell it from the others.
func tableOf(chain *model.Expr) (table string) {
	const longest = 24 // links
	for link, n := chain, 0; link != nil && n < longest; link, n = link.Operand(0), n+1 {
		if link.Value().Is(model.OpCall) && link.Value().Name != "" {
			link = link.Value()
		}
		given := link.Operand(1)
		switch {
		case link.Is(model.OpField) && table == "" && link.Name != "objects":
			table = link.Name
		case link.Is(model.OpVariable):
			return cmp.Or(table, link.Label)
		case given == nil || !link.Is(model.OpCall):
		case vocabulary()["table-methods"][link.Method()], vocabulary()["model-methods"][link.Method()] && !given.Is(model.OpString),
			strings.HasSuffix(link.Name, ")") && given.Is(model.OpString):
			if name := cmp.Or(given.Name, given.Label); name != "" {
				return model.LastSegment(name)
			}
		}
	}
	return table
}

// builtQuery reads a query that is made of calls, which has no text.
func builtQuery(call *model.Call) query {
	q, isShared := query{call: call, table: tableOf(call.Expr)}, wordsOf(call.Expr).has("shared")
	conditions := call.Arguments()
	if where, given := option(conditions, "where", "filter"); given {
		conditions = where
	} else if call.Tag != "where" {
		conditions = first(call.Args)
	}
	flows := conditions.Flows
	if len(flows) == 0 && call.Tag == "where" {
		flows = flowsOf(call)
	}
	named := false
	walk(conditions, func(name string, data model.Data) {
		if name != "" && len(data.Fields)+len(data.Items) == 0 {
			named = true
			q.filterBy(name, data.Flows, true)
		}
	})
	if named {
		q.exempt = q.exempt || len(q.keys) == 0 || isShared
		return q
	}
	// A comparison of columns only depends on its values.
	for _, flow := range flows {
		if flow.Origin.Kind == model.FromArgument {
			q.keys = append(q.keys, flow.Origin.Name)
		}
	}
	column := ""
	call.Expr.Contains(func(e *model.Expr) bool {
		if mentions(e.Name, "owner-test") && isOwnerColumn(e.Name) {
			column = e.Name
		}
		return column != ""
	})
	switch byCaller := model.DependsOn(flows, model.FromRequest); {
	case column != "" && (byCaller || !slices.ContainsFunc(flows, isOwnerArgument)):
		q.owner = column
	case byCaller:
		q.exempt = true
	}
	q.exempt = q.exempt || len(q.keys) == 0 || model.DependsOn(flows, model.FromDatabase) || isShared
	return q
}
