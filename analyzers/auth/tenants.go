package auth

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/internal/schema"
)

// A query reads, changes or deletes rows of one table.
type query struct {
	call  *model.Call
	table string
	// owner names the filter that ties the rows to the caller, and is "" where there is none.
	owner string
	// keys are the arguments that select the rows.
	keys []string
	// excused marks one that has no need of an owner filter.
	excused bool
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
			if !known || q.owner != "" || q.excused || s.isVouchedFor(u, q, made[u]) {
				continue
			}
			o.missing = true
			how := "read whole"
			if len(q.keys) > 0 {
				how = fmt.Sprintf("queried by argument %q", q.keys[0])
			}
			s.report(u, model.Finding{
				Rule: "auth/missing-owner-filter", Span: firstOf(q.at(), q.call.Span), Confidence: model.MediumConfidence,
				Message: fmt.Sprintf("%s is %s without the filter on %s that another query puts on it", q.table, how, sibling.owner),
				Flow:    append([]model.Step{{Span: firstOf(sibling.at(), sibling.call.Span), Message: "filtered here"}}, trace(q.call, "not filtered here")...),
			})
		}
	}
	return o
}

// at returns the text of an SQL query, which tells it from the others that go through the same helper.
func (q query) at() (text model.Span) {
	if sql := first(q.call.Args).Text; strings.Contains(strings.ToLower(sql.Span.Source()), q.table) && tableName.MatchString(sql.Value) {
		return sql.Span
	}
	return text
}

// isVouchedFor reports whether a handler confines a query in some other way than by its own filter.
func (s *server) isVouchedFor(u *unit, q query, all []query) bool {
	proved := slices.ContainsFunc(all, func(other query) bool {
		shared := slices.ContainsFunc(other.keys, func(key string) bool { return slices.Contains(q.keys, key) })
		return other.owner != "" && (shared || other.table == "" || other.table == q.table && len(q.keys) == 0)
	})
	byDatabase := slices.ContainsFunc(u.Effects, func(effect *model.Effect) bool { return mentions(effect.Target.Text.Value, "row-security") })
	// A test of both the caller and the key is an access check, however it is written.
	byTest := slices.ContainsFunc(u.Checks, func(check *model.Check) bool {
		return check.Leaves && dependsOn(check.Flows, model.FromRequest) && slices.ContainsFunc(check.Flows, func(flow model.Flow) bool {
			return flow.Origin.Kind == model.FromArgument && slices.Contains(q.keys, flow.Origin.Name)
		})
	})
	forAdministrators := slices.ContainsFunc(q.call.Conditions, func(c *model.Condition) bool {
		return mentions(c.Span.Source(), "administrator") && !dependsOn(c.Flows, model.FromArgument)
	}) || u.tool != nil && mentions(s.authorisation(u).Source(), "administrator")
	signsIn := u.tool != nil && mentions(u.tool.Name.Value, "signing-in")
	return proved || signsIn || filteredAfter(u, q.call) || byDatabase || byTest || forAdministrators || !ownerTest(u).IsZero()
}

var ownerComparison = regexp.MustCompile(`[\w.?\[\]"']+ ?[!=]==? ?[\w.?\[\]"']+`)

// filteredAfter reports whether the lines after a query compare an owner, as a filter on its rows does.
func filteredAfter(u *unit, call *model.Call) bool {
	const reach = 240 // bytes
	return slices.ContainsFunc(append(slices.Clone(call.Via), call.Span), func(site model.Span) bool {
		n := reach
		if u.Span.Contains(site) {
			n = min(n, u.Span.End-site.End)
		}
		after, _, _ := strings.Cut(following(site, n), "\n\n")
		return slices.ContainsFunc(ownerComparison.FindAllString(after, -1), func(code string) bool { return mentions(code, "owner-test") })
	})
}

// ownerTest returns where a handler tests the owner of a row that it has fetched, or nowhere.
func ownerTest(u *unit) (at model.Span) {
	for _, check := range u.Checks {
		test := check.Span.Source()
		if check.Leaves && mentions(test, "owner-test") && strings.Contains(test, "=") && !isPresenceTest(test) &&
			(dependsOn(check.Flows, model.FromDatabase) || dependsOn(check.Flows, model.FromArgument) && dependsOn(check.Flows, model.FromRequest)) &&
			(dependsOn(check.Flows, model.FromRequest) || !slices.ContainsFunc(check.Flows, isOwnerArgument)) {
			return check.Span
		}
	}
	return at
}

func isOwnerArgument(flow model.Flow) bool {
	return flow.Origin.Kind == model.FromArgument && isOwnerColumn(flow.Origin.Name)
}

func isOwnerColumn(name string) bool {
	words := schema.Words(name)
	if n := len(words); n > 1 && vocabulary()["key-suffix"][words[n-1]] {
		words = words[:n-1]
	}
	return vocabulary()["owner"].Ends(words)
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
		known.keys, known.excused = append(known.keys, q.keys...), known.excused && q.excused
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
		q.excused = q.excused || len(q.keys) == 0 || aggregate.MatchString(st.text) ||
			namesOwner.MatchString(conditions) && q.owner == "" && !slices.ContainsFunc(st.slots, isOwnerSlot) ||
			mentions(conditions, "shared") || strings.Contains(conditions, "current_setting")
	} else {
		q.excused = st.verb != "SELECT" || aggregate.MatchString(st.text)
	}
	// A part that source does not determine may hold the filter.
	unknown := slices.ContainsFunc(st.slots, func(one slot) bool { return one.spliced && one.column == "" && !one.limits && len(one.flows) == 0 })
	if unknown || effect.Target.Text.HasHoles() && dependsOn(flowsOf(effect.Call), model.FromRequest) {
		q.excused = true
	}
	return q
}

// filterBy notes one condition of a query.
func (q *query) filterBy(column string, flows []model.Flow, exact bool) {
	byCaller := slices.ContainsFunc(flows, func(flow model.Flow) bool {
		return flow.Origin.Kind == model.FromRequest && (flow.Indirect || !isCallersToken(flow))
	})
	chosen := holds(flows, model.FromArgument) && (exact || slices.ContainsFunc(flows, isOwnerArgument))
	switch {
	case isOwnerColumn(column) && (!chosen || byCaller) && (byCaller || !dependsOn(flows, model.FromDatabase)):
		q.owner = column
	case holds(flows, model.FromDatabase, model.FromResponse) && !chosen:
		q.excused = true // the key comes from an earlier query, which is judged by itself
	case byCaller && !chosen && exact && (column == "" || strings.EqualFold(column, "id")):
		q.excused = true // the caller's own row
	case byCaller && !chosen && exact:
		q.owner = column
	}
	for _, flow := range flows {
		if flow.Origin.Kind == model.FromArgument && !flow.Indirect {
			q.keys = append(q.keys, flow.Origin.Name)
		}
	}
}

var (
	// takesFilter matches the methods of ORMs and document stores that are given their conditions.
	takesFilter = regexp.MustCompile(`^(?:@prisma|pymongo|motor|mongodb|mongoose|sequelize|typeorm).*\.(?:find|update|delete|replace|destroy)\w*$`)
	// builtTables find a table in the code of a chain, and in a condition on a mapped class.
	builtTables = [...]*regexp.Regexp{
		regexp.MustCompile(`\b(?:from|table|collection|\w+From|updateTable)\(\s*["']?(?:\w+\.)?(\w+)`),
		regexp.MustCompile(`\b(?:select|query|update|delete|get)\(\s*(?:\w+\.)??([A-Za-z_]\w*)`),
		regexp.MustCompile(`^(?:this\.)?\w+\(\s*["'](\w+)`),
		regexp.MustCompile(`\b([A-Z]\w+)\.(?:objects\b|\w+\s*==)`),
		regexp.MustCompile(`(\w+)["']?\]?\s*\.\s*(?:find|update|delete|replace|destroy)\w*\(`),
	}
	identifier = regexp.MustCompile(`\w+`)
)

// builtQuery reads a query that is made of calls, which has no text but its code.
func builtQuery(call *model.Call) query {
	q, code := query{call: call}, call.Span.Source()
	for _, pattern := range builtTables {
		if match := pattern.FindStringSubmatch(code); match != nil {
			q.table = match[1]
			break
		}
	}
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
	walk("", conditions, func(name string, data model.Data) {
		if name != "" && len(data.Fields)+len(data.Items) == 0 {
			named = true
			q.filterBy(name, data.Flows, true)
		}
	})
	if named {
		q.excused = q.excused || len(q.keys) == 0 || mentions(code, "shared")
		return q
	}
	// A comparison of columns only depends on its values.
	for _, flow := range flows {
		if flow.Origin.Kind == model.FromArgument {
			q.keys = append(q.keys, flow.Origin.Name)
		}
	}
	words := identifier.FindAllString(code, -1)
	column := slices.IndexFunc(words, func(word string) bool { return mentions(word, "owner-test") && isOwnerColumn(word) })
	switch byCaller := dependsOn(flows, model.FromRequest); {
	case column >= 0 && (byCaller || !slices.ContainsFunc(flows, isOwnerArgument)):
		q.owner = words[column]
	case byCaller:
		q.excused = true
	}
	q.excused = q.excused || len(q.keys) == 0 || dependsOn(flows, model.FromDatabase) || mentions(code, "shared")
	return q
}
