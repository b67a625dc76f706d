package auth

import (
	"slices"

	"github.com/mcpaudit/mcpaudit/internal/model"
)

// errors reports the stack traces, raw errors and secrets that reach the caller.
// A driver's error is no news to the user of a stdio server, whose database it is.
func (s *server) errors() {
	disclosed := false
	var uncaught *model.Call
	for _, u := range s.units[1:] {
		raw := map[model.Span]*model.Call{}
		// Whoever writes the query needs to hear what is wrong with it.
		applies := s.onNetwork() && !slices.ContainsFunc(u.Sinks, isWholeQuery)
		for _, effect := range u.Effects {
			if effect.Kind != model.DBRead && effect.Kind != model.DBWrite || !applies {
				continue
			}
			catches := slices.Concat(promiseCatches(u, effect.Call), driverCatches(effect.Call))
			for _, catch := range catches {
				raw[catch.Span] = effect.Call
			}
			isCaught := len(catches) > 0 && !catches[len(catches)-1].Rethrows
			if !isCaught && uncaught == nil && !effect.Call.Recovering && model.Holds(flowsOf(effect.Call), model.FromArgument) && !isRecord(u, effect) {
				uncaught = effect.Call
			}
		}
		filtered := filtersSettings(u)
		for _, result := range u.Results {
			eachShown(result, func(flow model.Flow) {
				if finding, leaks := disclosure(flow, raw); leaks && (!filtered || flow.Origin.Kind != model.FromEnvironment) {
					disclosed = true
					s.report(u, finding)
				}
			})
		}
	}
	if uncaught != nil && !disclosed && s.masksErrors().IsZero() && s.catchAll().IsZero() {
		s.report(s.startup, model.Finding{
			Rule: "auth/no-error-scrubbing", Span: uncaught.Span, Confidence: model.MediumConfidence,
			Message: "a handler for this query's errors was not seen, and the SDK sends their text to the caller",
		})
	}
}

// filtersSettings reports whether a tool says that it leaves secrets out, and seems to return all of a large
// set from another file. Fields that are picked by computed names look like that, whichever are picked.
// Fixture: errors-settings.
func filtersSettings(u *unit) bool {
	const many = 6
	if u.tool == nil || !mentions(u.tool.Description.Value, "without-secrets") {
		return false
	}
	secrets := map[string]bool{}
	for _, result := range u.Results {
		for _, flow := range result.Flows {
			if isOwnSecret(flow) && flow.Origin.Span.File != u.Span.File {
				secrets[flow.Origin.Name] = true
			}
		}
	}
	return len(secrets) >= many
}

// eachShown visits the flows of a result, with those that went into an exception or a block of content.
func eachShown(result model.Data, visit func(model.Flow)) {
	for _, flow := range result.Flows {
		visit(flow)
	}
	if result.Name != "" && !endsIn(result.Name, "carrier") {
		return
	}
	descend := func(part model.Data) {
		if len(part.Items)+len(part.Fields) > 0 || result.Name != "" {
			eachShown(part, visit)
		}
	}
	for _, field := range result.Fields {
		descend(field.Data)
	}
	for _, item := range result.Items {
		descend(item)
	}
}

func isWholeQuery(sink *model.Sink) bool {
	return sink.Class == model.ClassSQL && slices.ContainsFunc(sink.Value.Flows, func(flow model.Flow) bool {
		return flow.IsArgument() && flow.Before == ""
	})
}

// promiseCatches returns the calls of a promise's catch that are chained to a call and return the error.
func promiseCatches(u *unit, call *model.Call) []model.Catch {
	var met []model.Catch
	for _, result := range u.Results {
		for _, flow := range result.Flows {
			if flow.Origin.Kind == model.FromError && !call.Recovering && within(call, flow.Origin.Span) {
				met = append(met, model.Catch{Span: flow.Origin.Span})
			}
		}
	}
	return met
}

// driverCatches returns the handlers that a driver's error goes through, up to the one that keeps it.
func driverCatches(call *model.Call) []model.Catch {
	var met []model.Catch
	for _, catch := range call.Catches {
		if catch.Type == "" || catch.Type == "Exception" || catch.Type == "BaseException" || mentions(catch.Type, "driver-error") {
			// A handler for one kind of violation leaves the other errors to the next.
			if met = append(met, catch); !catch.Rethrows && !mentions(catch.Type, "violation") {
				break
			}
		}
	}
	return met
}

func disclosure(flow model.Flow, raw map[model.Span]*model.Call) (finding model.Finding, leaks bool) {
	origin := flow.Origin
	finding.Span = origin.Span
	switch {
	case flow.Indirect:
		return finding, false
	case origin.Kind == model.FromError && origin.Name == "stack":
		finding.Rule, finding.Message = "auth/error-disclosure", "a stack trace is returned to the caller"
		return finding, !wordsOf(origin.Under...).has("development")
	case origin.Kind == model.FromError && raw[origin.Span] != nil:
		finding.Rule, finding.Message = "auth/error-disclosure", "the database driver's own error text is returned to the caller"
		finding.Flow = append(trace(raw[origin.Span], "the driver fails here"), model.Step{Span: origin.Span, Message: "caught here, and passed on"})
		return finding, true
	case isOwnSecret(flow):
		finding.Rule, finding.Message = "auth/returned-secret", origin.Name+" is returned to the caller"
		return finding, true
	}
	return finding, false
}

// masksErrors returns where the SDK is told to hide the text of exceptions, or nowhere.
func (s *server) masksErrors() (at model.Span) {
	for _, call := range s.startup.tagged("server") {
		if mask, given := option(call.Arguments(), "mask_error_details"); given && !is(mask, "false") && s.onNetwork() {
			return call.Span
		}
	}
	return at
}

// catchAll returns where middleware handles the errors of every tool, or nowhere. Unlike a route, it is reached through no call.
func (s *server) catchAll() (at model.Span) {
	for _, call := range s.startup.Calls {
		if call.Recovering && call.Deferred && len(call.Via) == 0 {
			return call.Span
		}
	}
	return at
}
